package terms

import (
	"strings"
	"testing"
)

func parse(t *testing.T, text string) *Query {
	t.Helper()
	query, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return query
}

func TestAQueryFindsItsWordsInEachForm(t *testing.T) {
	for _, c := range []struct{ query, text, marked string }{
		{"plumber price", "the plumber quoted 420", "plumber"},
		{"what was the plumber's quote?", "It's the PLUMBERS, quoting", "PLUMBERS quoting"},
		{"the who", "The Who played", "The Who"},
		{"cafe zurich", "Café in Zu\u0308rich", "Café Zu\u0308rich"},
		{"wifi 420", "ＷｉＦｉは４２０円", "ＷｉＦｉ ４２０"},
		{"сантехник", "Позвони сантехнику", "сантехнику"},
		{"배관공이", "배관공은 견적을 냈다", "배관공"},
		{"견적", "배관공은 견적을 냈다", "견적"},
		{"집에", "집을 샀다", "집"},
		{"\u1100\u1167\u11ab\u110c\u1165\u11a8", "견적서", "견적"},
		{"水管工 价格", "水管工报价420元", "水管工"},
		{"猫在哪", "我的猫很好", "猫"},
		{"猫", "小猫很好", "猫"},
		{"配管工の見積もり", "配管工から見積書が来た", "配管工 見積"},
		{"ｶﾞｽ", "ガス代", "ガス"},
		{"iPhone", "新しいiPhoneを買う", "iPhone"},
		{"ช่างประปา", "โทรหาช่างประปาแล้ว", "ช่างประปา"},

		{"the plumber", "the electrician", ""},
		{"cat", "category", ""},
		{"東京", "京都の東", ""},
		{"北京", "东北，京剧", ""},
		{"견적", "적은 의견", ""},
		{"은행", "비행은", ""},
		{"ガス", "カス", ""},
	} {
		var marked []string
		for _, span := range parse(t, c.query).Spans(c.text) {
			marked = append(marked, c.text[span.Start:span.End])
		}
		if got := strings.Join(marked, " "); got != c.marked {
			t.Errorf("%q marks %q in %q, want %q", c.query, got, c.text, c.marked)
		}
	}
}

func TestAQueryWithNoWordsOrTooManyIsRefused(t *testing.T) {
	var many []rune
	for r := range rune(maxQueryTerms + 2) {
		many = append(many, '丁'+r)
	}
	for _, text := range []string{"", " ?! \xff", string(many)} {
		if query, err := Parse(text); err == nil {
			t.Errorf("%q was taken as %q", text, query.Terms)
		}
	}
}

func TestAnExcerptIsWhereTheWordsMeet(t *testing.T) {
	filler := strings.Repeat("İ\xff ", 400)
	got := parse(t, "boiler code").Excerpt("boiler " + filler + "the code\nof the boiler " + filler)
	if !strings.Contains(got, "the code of the boiler") || !strings.HasPrefix(got, "…") || len([]rune(got)) > excerptRunes+2 {
		t.Errorf("got %q", got)
	}
}
