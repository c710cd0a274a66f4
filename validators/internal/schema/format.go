package schema

import (
	"strings"
	"time"

	schemav1 "github.com/validatord/validatord/gen/validatord/schema/v1"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/report"
)

func isDuration(f *field) bool {
	return f.format == schemav1.Format_FORMAT_DURATION || f.format == schemav1.Format_FORMAT_DURATION_OR_NEVER
}

func (c *checker) format(at report.Field, text string, f *field, inCRD bool) {
	switch {
	case f.format == schemav1.Format_FORMAT_QUANTITY:
		c.quantity(at, text, inCRD && !c.Rewritten)
	case f.format == schemav1.Format_FORMAT_DATE_TIME:
		if _, err := time.Parse(time.RFC3339, text); err != nil {
			refuseTime(at, text, inCRD, c.DecodedAt)
		}
	case f.format == schemav1.Format_FORMAT_DURATION_OR_NEVER && text == "Never":
	case isDuration(f):
		if _, err := time.ParseDuration(text); err != nil {
			at.In(c.DecodedAt).Refuse(decodeRule, mendDuration(text, f),
				"%q cannot be decoded; write a duration such as 1h30m, of at most 290 years", text)
		}
	}
}

func refuseTime(at report.Field, text string, inCRD bool, decodedAt report.Stage) {
	// The CRD's check of a time takes small letters, and the operator's decoder does not.
	if _, err := time.Parse(time.RFC3339, strings.ToUpper(text)); err == nil && inCRD {
		at.In(decodedAt).Certain().Refuse(decodeRule, strings.ToUpper(text),
			"%q cannot be decoded; write T and Z as capitals", text)
	} else {
		at.Refuse(patternRule, "", "%q has the wrong form; write a time such as 2027-01-31T09:00:00Z", text)
	}
}

func (c *checker) quantity(at report.Field, text string, inCRD bool) {
	_, decodes := quantity.Parse(text)
	unsigned := withoutSign(text)
	end := len(unsigned) - len(strings.TrimLeft(unsigned, "0123456789."))
	// The CRD's pattern differs from the decoder at two edges: it needs a digit, and lets an exponent have a fraction.
	hasNumber := isDecimal(unsigned[:end])
	switch suffix := unsigned[end:]; {
	case decodes && (hasNumber || !inCRD):
	case hasNumber && suffix != "" && suffix[0]|0x20 == 'e' && isDecimal(withoutSign(suffix[1:])):
		at.In(c.DecodedAt).Refuse(decodeRule, "", "%q cannot be decoded; write a whole, smaller exponent", text)
	default:
		refuseQuantity(at, text)
	}
}

func refuseQuantity(at report.Field, text string) {
	at.Refuse(quantityRule, quantity.Mend(text),
		"%q is not a quantity; write a number with an optional suffix, such as 500m, 2G or 4Gi", text)
}

func withoutSign(text string) string {
	if text != "" && (text[0] == '+' || text[0] == '-') {
		return text[1:]
	}
	return text
}

func isDecimal(text string) bool {
	whole, fraction, _ := strings.Cut(text, ".")
	return whole+fraction != "" && strings.Trim(whole+fraction, "0123456789") == ""
}
