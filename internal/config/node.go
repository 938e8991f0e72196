package config

import "github.com/pippa-runtime/pippa/messages"

// Node is a YAML value, for a file that holds a config among other things.
// With neither text nor children, and no flag set, it is null.
type Node struct {
	// Key is the value's name in its mapping, in lower case, and Line is where that is.
	Key      string
	Line     int
	Text     string
	Children []Node

	Scalar, List, Mapping bool
}

// ReadNode reads YAML with the limits and the messages of a config file.
func ReadNode(name string, saved []byte) (Node, error) {
	root, err := readDocument(name, saved)
	if err != nil {
		return Node{}, err
	}
	return root.node(), nil
}

// ParseNode is [Load] for a config within another file. It does not touch the disk.
func ParseNode(name string, root Node, options Options) (*messages.Settings, []string, error) {
	r := &reader{file: name}
	return r.settings(root.value(), options, containsByName)
}

func (v value) node() Node {
	node := Node{
		Key: v.key, Line: v.line, Text: v.text,
		Scalar: v.shape == scalar, List: v.shape == list, Mapping: v.shape == mapping,
	}
	for _, child := range v.children {
		node.Children = append(node.Children, child.node())
	}
	return node
}

func (n Node) value() value {
	v := value{key: n.Key, line: n.Line, text: n.Text}
	switch {
	case n.Scalar:
		v.shape = scalar
	case n.List:
		v.shape = list
	case n.Mapping:
		v.shape = mapping
	}
	for _, child := range n.Children {
		v.children = append(v.children, child.value())
	}
	return v
}
