package mem

import "testing"

func TestParseSize(t *testing.T) {
	for text, want := range map[string]Size{
		"4096": 4096, "010": 10, "512M": 512 * MiB, "1.5g": 1536 * MiB, "2GiB": 2 * GiB, "1 KB": KiB,
		"": 0, "0": 0, "-1M": 0, "1e9": 0, "M": 0, "4X": 0, "4MM": 0, "99999999999T": 0,
	} {
		if got, err := ParseSize(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("ParseSize(%q) = %d, %v; want %d", text, got, err, want)
		}
	}
}

func FuzzParseSize(f *testing.F) {
	f.Add("1.5G")
	f.Fuzz(func(t *testing.T, text string) {
		size, err := ParseSize(text)
		if err != nil {
			return
		}
		if shown, err := ParseSize(size.String()); size < 1 || err == nil && shown < size {
			t.Errorf("%q reads as %d, which is shown as %v", text, size, size)
		}
	})
}
