package story

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/sim/internal/check"
)

// These keep the page of any run to a size that a browser opens at once.
const (
	columns   = 240
	maxLanes  = 40
	maxRows   = 400
	maxRunes  = 140
	axisTicks = 4

	unending = time.Duration(math.MaxInt64)
)

var (
	//go:embed page.html
	source string
	layout = template.Must(template.New("page").Parse(source))

	groupTitles = [...]string{reached: "What reached you", jobs: "Jobs", apps: "Apps", coop: "Coop", faults: "Faults"}
	toneClasses = [...]string{idle: "idle", quiet: "quiet", talk: "talk", fault: "fault", asks: "asks", failed: "failed"}
)

// Panel is one run on a page.
type Panel struct {
	Title      string
	Story      *Story
	Violations []check.Violation
}

type (
	pageView struct {
		Name, About, Span string
		NotReplayed       []string
		Axis              []string
		Columns           int
		Panels            []panelView
	}
	panelView struct {
		Panel
		Figures  []figure
		Groups   []groupView
		Rows     []rowView
		MoreRows int
	}
	figure    struct{ Value, Name string }
	groupView struct {
		Title string
		Lanes []laneView
	}
	laneView struct {
		Name  string
		Count int
		Bars  []bar
	}
	// bar is a stretch of columns with one tone.
	bar struct {
		X, Width     int
		Class, Title string
	}
	rowView struct{ At, Class, Who, Text string }
)

// WritePage draws runs side by side, with the same lanes and on the same scale. The page has no script and fetches nothing.
func WritePage(out io.Writer, panels ...Panel) error {
	scenario := panels[0].Story.scenario
	scale := scale{begins: scenario.Begins.In(scenario.Settings.Zone), span: scenario.Lasts.Std()}
	lanes := map[laneID]int{}
	for _, panel := range panels {
		scale.span = max(scale.span, panel.Story.lastRow)
		for lane, marks := range panel.Story.lanes {
			lanes[lane] += len(marks)
		}
	}
	lanes[laneID{reached, "Master Chief: lines"}] += 0
	view := pageView{
		Name: scenario.Name, About: scenario.About, Columns: columns,
		Span: scale.begins.Format("2 Jan 2006 15:04") + " to " + scale.begins.Add(scale.span).Format("2 Jan 15:04 MST"),
	}
	if scenario.History != nil {
		view.NotReplayed = scenario.History.NotReplayed
	}
	for tick := range axisTicks {
		view.Axis = append(view.Axis, scale.clock(scale.span/axisTicks*time.Duration(tick)))
	}
	for _, panel := range panels {
		view.Panels = append(view.Panels, scale.panel(panel, lanes))
	}
	return layout.Execute(out, view)
}

type scale struct {
	begins time.Time
	span   time.Duration
}

func (s scale) format() string {
	switch {
	case s.span <= 10*time.Minute:
		return "15:04:05"
	case s.span <= 7*24*time.Hour:
		return "Mon 15:04"
	default:
		return "2 Jan 15:04"
	}
}

func (s scale) clock(after time.Duration) string { return s.begins.Add(after).Format(s.format()) }

func (s scale) column(after time.Duration) int {
	return min(int(float64(min(after, s.span))/float64(s.span)*columns), columns-1)
}

func (s scale) panel(panel Panel, lanes map[laneID]int) panelView {
	story := panel.Story
	view := panelView{Panel: panel, Figures: figures(story), MoreRows: max(len(story.master)-maxRows, 0)}
	for group, title := range groupTitles {
		ids := slices.DeleteFunc(slices.Collect(maps.Keys(lanes)), func(lane laneID) bool { return int(lane.group) != group })
		byName := func(a, b laneID) int { return strings.Compare(a.name, b.name) }
		slices.SortFunc(ids, func(a, b laneID) int { return cmp.Or(cmp.Compare(lanes[b], lanes[a]), byName(a, b)) })
		busiest, rest := ids[:min(len(ids), maxLanes)], ids[min(len(ids), maxLanes):]
		slices.SortFunc(busiest, byName)
		shown := groupView{Title: title}
		for _, lane := range busiest {
			shown.Lanes = append(shown.Lanes, s.lane(lane.name, story.lanes[lane]))
		}
		var others []mark
		for _, lane := range rest {
			others = append(others, story.lanes[lane]...)
		}
		if len(rest) > 0 {
			shown.Lanes = append(shown.Lanes, s.lane(fmt.Sprint(len(rest), " others"), others))
		}
		if len(shown.Lanes) > 0 {
			view.Groups = append(view.Groups, shown)
		}
	}
	for _, row := range story.master[:len(story.master)-view.MoreRows] {
		shown := rowView{At: row.At.In(s.begins.Location()).Format(s.format()), Class: toneClasses[talk], Text: short(row.Text)}
		if row.Kind == messages.RowReport {
			line, _, _ := strings.Cut(row.Text, " [open](")
			shown.Class, shown.Text = toneClasses[toneOf(row.Status)], short(cmp.Or(row.Plain, line))
		} else {
			shown.Who = map[messages.RowKind]string{messages.RowUser: "You", messages.RowAssistant: "Pippa"}[row.Kind]
		}
		view.Rows = append(view.Rows, shown)
	}
	return view
}

// Priced is the cost with enough decimals to show a small one.
func (t Totals) Priced() string {
	switch {
	case t.Cost == 0 && t.Tokens > 0:
		return "no price"
	case t.Cost > 0 && t.Cost < 0.1:
		return fmt.Sprintf("%.4f", t.Cost)
	default:
		return fmt.Sprintf("%.2f", t.Cost)
	}
}

func figures(story *Story) []figure {
	total := story.Total
	shown := []figure{
		{fmt.Sprint(len(story.master)), "rows in Master Chief"}, {fmt.Sprint(total.Messages), "messages"},
		{fmt.Sprint(total.Runs), "runs"}, {fmt.Sprint(total.ModelCalls), "model calls"},
	}
	if total.Cost > 0 {
		shown = append(shown, figure{total.Priced(), "cost"})
	}
	return shown
}

func (s scale) lane(name string, marks []mark) laneView {
	view := laneView{Name: name}
	var cells [columns]*mark
	for i, next := range marks {
		if next.from > s.span {
			continue
		}
		view.Count++
		for at := s.column(next.from); at <= s.column(next.to); at++ {
			if cells[at] == nil || cells[at].tone < next.tone {
				cells[at] = &marks[i]
			}
		}
	}
	for at, cell := range cells {
		switch {
		case cell == nil:
		case at > 0 && cells[at-1] != nil && cells[at-1].tone == cell.tone && cells[at-1].what == cell.what:
			view.Bars[len(view.Bars)-1].Width++
		default:
			view.Bars = append(view.Bars, bar{at, 1, toneClasses[cell.tone], s.clock(cell.from) + " " + short(cell.what)})
		}
	}
	return view
}

func short(text string) string {
	runes := []rune(strings.Join(strings.Fields(messages.Printable(text)), " "))
	if len(runes) > maxRunes {
		return string(runes[:maxRunes]) + "…"
	}
	return string(runes)
}
