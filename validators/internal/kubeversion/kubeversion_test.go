package kubeversion

import "testing"

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"": "1.34 to 1.37", "1.34": "1.34", "v1.35.2-eks-1": "1.35", "1.37+": "1.37",
		"1.33": "", "1.38": "", "2.35": "", "35": "", "1.x": "",
	} {
		if got, supported := Parse(text); got.String() != want || supported != (want != "") {
			t.Errorf("%q: got %q, %t", text, got, supported)
		}
	}
}

func TestRanges(t *testing.T) {
	for want, got := range map[string]Set{
		"1.36 and 1.37": Since(36), "1.34 to 1.36": Before(37), "1.34": Since(35).Not(),
		"": Since(38), "1.34 to 1.37": Since(0),
	} {
		if got.String() != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheTableCountsAsSinceDoes(t *testing.T) {
	if since35 != Since(35) || since36 != Since(36) || since37 != Since(37) {
		t.Errorf("got %s; %s; %s", since35, since36, since37)
	}
}
