package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
)

// jsonFormat prints the API's ValidateManifestsResponse, one document to a line, without holding them.
type jsonFormat struct {
	out     *bufio.Writer
	started bool
	err     error
}

const jsonStart = `{"documents":[`

func (f *jsonFormat) add(c checked) {
	for _, document := range c.documents {
		separator := ","
		if !f.started {
			separator, f.started = jsonStart, true
		}
		// A file's name need not be UTF-8, and JSON must be.
		document.File = new(strings.ToValidUTF8(c.file, "\ufffd"))
		text, err := marshalJSON(document)
		f.err = cmp.Or(f.err, err)
		_, _ = fmt.Fprintf(f.out, "%s\n%s", separator, text)
	}
}

func (f *jsonFormat) finish(t tally) error {
	if !f.started {
		_, _ = f.out.WriteString(jsonStart)
	}
	_, err := fmt.Fprintf(f.out, "\n],\"valid\":%t}\n", !t.hasError && !t.incomplete)
	return cmp.Or(f.err, err)
}

// marshalJSON writes a message as REST does, but with the same spacing in every build.
func marshalJSON(message proto.Message, options ...jsontext.Options) (jsontext.Value, error) {
	text, err := protojson.MarshalOptions{EmitDefaultValues: true}.Marshal(message)
	if err != nil {
		return nil, err
	}
	value := jsontext.Value(text)
	err = value.Format(options...)
	return value, err
}

func printJSON(out io.Writer, message proto.Message) error {
	text, err := marshalJSON(message, jsontext.WithIndent("  "))
	if err == nil {
		_, err = fmt.Fprintf(out, "%s\n", text)
	}
	return err
}
