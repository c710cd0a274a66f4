package manifest_test

import "testing"

func TestOnlyLFEndsALineOfTheFile(t *testing.T) {
	for _, other := range []string{"\r", "\u0085", "\u2028", "\u2029"} {
		for _, end := range []string{"\n", "\r\n"} {
			root := read("---" + end + "a: ['é" + other + " y', z]" + end + "b: c" + end)[0].Root
			after, below := root.Get("a").Children[1], root.Get("b")
			if after.Line != 2 || after.Column != 13 || below.Line != 3 || below.Column != 4 {
				t.Errorf("%q, %q: z is at %d:%d, and c at %d:%d",
					other, end, after.Line, after.Column, below.Line, below.Column)
			}
		}
	}
}
