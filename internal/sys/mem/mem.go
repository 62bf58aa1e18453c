// Package mem allocates large arrays and knows how much memory the process may
// use. Its uses of unsafe are in views.go and promote_linux.go.
package mem

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Size is a number of bytes.
type Size int64

// Units of Size.
const (
	KiB Size = 1 << (10 * (iota + 1))
	MiB
	GiB
	Unlimited Size = math.MaxInt64
)

// ParseSize reads a size such as 4096, 512M, 1.5G or 2GiB. Units are powers of 1024.
func ParseSize(text string) (Size, error) {
	upper := strings.ToUpper(text)
	digits := strings.TrimRight(upper, "KMGTIB ")
	suffix := strings.TrimSpace(upper[len(digits):])
	value, err := strconv.ParseFloat(digits, 64)
	if err == nil && strings.Trim(digits, "0123456789.") == "" {
		for power, unit := range []string{"", "K", "M", "G", "T"} {
			bytes := math.Ldexp(value, 10*power)
			if (suffix == unit || suffix == unit+"B" || suffix == unit+"IB") && bytes >= 1 && bytes < 1<<62 {
				return Size(bytes), nil
			}
		}
	}
	return 0, errors.New("want a size such as 512M or 4G")
}

// String rounds up, so that a size reported as needed is always enough.
func (s Size) String() string {
	switch {
	case s >= 100*GiB:
		return fmt.Sprintf("%d GiB", (s-1)/GiB+1)
	case s >= MiB:
		return fmt.Sprintf("%d MiB", (s-1)/MiB+1)
	case s >= KiB:
		return fmt.Sprintf("%d KiB", (s-1)/KiB+1)
	}
	return fmt.Sprintf("%d B", s)
}

// Check refuses to take so much more memory, if a hard limit would end the process for it.
func Check(what string, size Size) error {
	if left := Available().Hard; size > left {
		return fmt.Errorf("%s needs %v of memory, but only %v is left", what, size, left)
	}
	return nil
}

// Room is the memory that the process may still take.
type Room struct {
	Free Size // before the machine starts to swap
	Hard Size // before a cgroup or a resource limit stops the process
}
