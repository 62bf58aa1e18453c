package crash

import (
	"errors"
	"strings"
	"testing"
)

func TestAPanicBecomesAnErrorWithItsPlace(t *testing.T) {
	var none []int
	err := Guard(func() error { none[len(t.Name())]++; return nil })
	if err == nil || !strings.Contains(err.Error(), t.Name()) || !strings.Contains(err.Error(), "out of range") {
		t.Errorf("got %v", err)
	}
	own := errors.New("own")
	if err := Guard(func() error { return own }); !errors.Is(err, own) {
		t.Errorf("got %v", err)
	}
}
