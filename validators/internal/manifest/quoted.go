package manifest

import (
	"crypto/rand"
	"regexp"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"
)

// Between brackets the feed takes each comma for a node, so it would refuse {data.csv: "1,2,3,…"}.
// The library is asked first whether such commas stand in a string.

// span is a part of a text, by offsets.
type span struct{ start, end int }

var quotedValue = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s): ("(?:[^"\\]|\\.)*"|'(?:[^']|'')*')`)
})

// longStrings returns the contents of the long quoted values in a text, if they have enough commas to matter.
// It parses a copy with a random word in the place of each, and returns none unless each word comes out as a string.
func longStrings(chunk Chunk, limits Limits) []span {
	const long, manyCommas = 4 << 10, 16 << 10
	if strings.Count(chunk.Text, ",") < manyCommas || !limits.expect(manyCommas) {
		return nil
	}
	var spans []span
	var shortened strings.Builder
	word, copied := rand.Text(), 0
	for from := 0; ; {
		match := quotedValue().FindStringSubmatchIndex(chunk.Text[from:])
		if match == nil {
			break
		}
		content := span{from + match[2] + 1, from + match[3] - 1}
		from += match[1]
		if content.end-content.start >= long {
			shortened.WriteString(chunk.Text[copied:content.start] + word)
			spans, copied = append(spans, content), content.end
		}
	}
	shortened.WriteString(chunk.Text[copied:])
	if strings.Count(chunk.Text, ",")-strings.Count(shortened.String(), ",") < manyCommas {
		return nil
	}
	feed := &yamlFeed{chunk: Chunk{Text: shortened.String()}, limits: limits}
	var document yaml.Node
	loader, err := feed.newLoader()
	if err != nil || loader.Load(&document) != nil || countQuoted(&document, word) != len(spans) {
		return nil
	}
	return spans
}

func countQuoted(node *yaml.Node, word string) int {
	if node.Value == word && node.Style&(yaml.DoubleQuotedStyle|yaml.SingleQuotedStyle) != 0 {
		return 1
	}
	count := 0
	for _, child := range node.Content {
		count += countQuoted(child, word)
	}
	return count
}
