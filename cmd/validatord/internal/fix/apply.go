package fix

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators"
)

// splice puts text in the place of the bytes from start up to end.
type splice struct {
	start, end int
	text       string
}

// locate finds the bytes of a chunk that fixes change. The fixes are in order, and do not overlap.
func locate(chunk validators.Chunk, fixes []*validatordv1.Fix) []splice {
	offset, line, column := 0, chunk.Line, int32(1)
	seek := func(toLine, toColumn int32) int {
		for ; line < toLine; line, column = line+1, 1 {
			offset += strings.IndexByte(chunk.Text[offset:], '\n') + 1
		}
		for ; column < toColumn; column++ {
			_, size := utf8.DecodeRuneInString(chunk.Text[offset:])
			offset += size
		}
		return offset
	}
	var splices []splice
	for _, fix := range fixes {
		start := seek(fix.GetLine(), fix.GetColumn())
		end := seek(fix.GetLine(), fix.GetEndColumn())
		if fix.GetAction() == validatordv1.FixAction_FIX_ACTION_QUOTE_VALUE {
			splices = append(splices, splice{start, start, `"`}, splice{end, end, `"`})
		} else {
			splices = append(splices, splice{start, end, fix.GetReplacement()})
		}
	}
	return splices
}

func apply(text []byte, splices []splice) []byte {
	var changed []byte
	done := 0
	for _, s := range splices {
		changed = append(changed, text[done:s.start]...)
		changed = append(changed, s.text...)
		done = s.end
	}
	return append(changed, text[done:]...)
}

func applyToChunk(chunk validators.Chunk, fixes []*validatordv1.Fix) validators.Chunk {
	chunk.Text = string(apply([]byte(chunk.Text), locate(chunk, fixes)))
	return chunk
}

// applyToFile changes the file's own bytes. To encode the changed text again would lose those that are not valid.
func applyToFile(file []byte, fixes []*validatordv1.Fix) []byte {
	decoder := unicode.BOMOverride(unicode.UTF8.NewDecoder())
	// The decoder replaces what it cannot read, so it never fails.
	text, _, _ := transform.Bytes(decoder, file)
	splices := locate(validators.Chunk{Text: string(text), Line: 1}, fixes)

	// A decoder that has room for just so much text says how much of the file that takes.
	decoder.Reset()
	inText, inFile := 0, 0
	toFile := func(offset int) int {
		written, read, _ := decoder.Transform(text[inText:offset], file[inFile:], true)
		inText += written
		inFile += read
		return inFile
	}
	encoder := encodingOf(file).NewEncoder()
	for i, s := range splices {
		encoded, _ := encoder.String(s.text)
		splices[i] = splice{toFile(s.start), toFile(s.end), encoded}
	}
	return apply(file, splices)
}

func encodingOf(file []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(file, []byte{0xff, 0xfe}):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(file, []byte{0xfe, 0xff}):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return encoding.Nop
}
