package envname

import "github.com/pippa-runtime/pippa/internal/rules/lazy"

// reference is ${NAME}, or ${env:NAME} as some MCP clients write it. A lone $ is left alone, since a password may hold one.
var reference = lazy.Regexp(`\$\{(?:env:)?([A-Za-z_]\w*)\}`)

// Referenced lists the variables that a value refers to.
func Referenced(value string) (names []string) {
	for _, found := range reference().FindAllStringSubmatch(value, -1) {
		names = append(names, found[1])
	}
	return names
}

// Expand puts each variable's value in the place of its reference.
func Expand(value string, getenv func(string) string) string {
	return reference().ReplaceAllStringFunc(value, func(found string) string { return getenv(Referenced(found)[0]) })
}
