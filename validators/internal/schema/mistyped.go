package schema

import (
	"strconv"
	"strings"

	"github.com/validatord/validatord/validators/internal/manifest"
	"github.com/validatord/validatord/validators/internal/report"
)

// refuseType reports a value of the wrong type, with the cause or the mend if there is a plain one.
func refuseType(at report.Field, node *manifest.Node, want manifest.Kind) {
	switch {
	case want == manifest.String && (node.Kind == manifest.Bool || node.Kind == manifest.Number):
		at.Requote().Refuse(TypeRule, strconv.Quote(node.Text),
			"%q has no quotes, so it is read as %s, and a string is needed; quote it", node.Text, node.Kind)
	case node.Kind == manifest.String && readsAs(node.Text, want):
		at.Requote().Refuse(TypeRule, strings.ToLower(node.Text),
			"%q is a string, and %s is needed; remove the quotes", node.Text, want)
	case node.Kind == manifest.String:
		at.Refuse(TypeRule, "", "%q is a string; write %s", node.Text, want)
	case node.Kind == manifest.List && len(node.Children) == 1 && node.Children[0].Kind == want:
		at.Refuse(TypeRule, "", "this is one level too deep: %s is needed, and it stands in a list; remove the \"- \" "+
			"or the brackets", want)
	case node.Kind == manifest.List && at.IsItem():
		at.Refuse(TypeRule, "", "this is one level too deep: it is a list inside the list; move its items up")
	case node.Kind == manifest.Object:
		refuseObject(at, node, want)
	default:
		at.Refuse(TypeRule, "", "this is %s; write %s", node.Kind, want)
	}
}

// readsAs reports whether text means the same with no quotes. 010 does not: it would be read as 8.
func readsAs(text string, want manifest.Kind) bool {
	if want == manifest.Bool {
		return strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
	}
	number, _ := strconv.ParseInt(text, 10, 64)
	return want == manifest.Number && strconv.FormatInt(number, 10) == text
}

func refuseObject(at report.Field, node *manifest.Node, want manifest.Kind) {
	isOnly := len(node.Children) == 2
	switch {
	case len(node.Children) == 0:
		at.Refuse(TypeRule, "", "this is an empty object; write %s", want)
	case isOnly && node.Children[1].Kind == manifest.Null && report.Placeholder("{"+node.Children[0].Text+"}") != "":
		at.Refuse(TypeRule, "", "%q is read as an object; write %s", "{"+node.Children[0].Text+"}", want)
	case want == manifest.String && at.IsItem() && isOnly:
		at.Refuse(TypeRule, "", "\": \" makes this item an object, and a string is needed; quote the whole item")
	case at.IsEntry() && want != manifest.List:
		at.OnKey().Refuse(TypeRule, "", "this is one level too deep: each entry here is %s, "+
			"and this one holds further entries; move them up, and remove this key", want)
	case isOnly && node.Children[1].Kind == want:
		at.Refuse(TypeRule, "",
			"this is one level too deep: %s is needed, and it stands under a key; remove that key", want)
	case want == manifest.List:
		at.Refuse(TypeRule, "", "this is an object; write a list, with \"- \" before each item")
	default:
		at.Refuse(TypeRule, "", "this is one level too deep: %s is needed here, not fields under it; "+
			"check the indentation", want)
	}
}
