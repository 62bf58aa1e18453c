package cache

import (
	"fmt"
	"sync"
	"sync/atomic"

	"batch/internal/fault"
	"batch/internal/sys/mem"
)

// TooLarge refuses a table or a search before anything is allocated.
func TooLarge(what string, need, allowed mem.Size) error {
	return fault.Message{Text: fmt.Sprintf("%s needs %v of memory, but only %v may be used", what, need, allowed), Lacks: fault.MoreMemory}
}

// alwaysFits is too little to ask the system about, which would slow every start.
const alwaysFits = 4 * mem.MiB

// budget accounts for the memory of tables and of workers.
type budget struct {
	limit   mem.Size        // the user's, for tables; or 0
	room    func() mem.Room // before any table
	roomNow func() mem.Room

	mutex   sync.Mutex
	used    mem.Size // by tables, held or reserved
	held    mem.Size // the part of that which is in memory
	workers mem.Size
	aside   atomic.Int64 // bytes, by SetAside
	// reserved holds what building each table may yet take, beyond the table itself.
	reserved map[Recipe]mem.Size
}

func newBudget(limit mem.Size, onHardLimit func()) budget {
	return budget{limit: limit, reserved: map[Recipe]mem.Size{}, roomNow: mem.Available, room: sync.OnceValue(func() mem.Room {
		room := mem.Available()
		if room.Hard != mem.Unlimited && onHardLimit != nil {
			onHardLimit()
		}
		return room
	})}
}

// allowed returns what tables may take in all. A user's limit may reach into swap, but past no hard limit.
func (b *budget) allowed() mem.Size {
	room, others := b.room(), b.workers+mem.Size(b.aside.Load())
	if b.limit != 0 {
		room.Free = b.limit + others
	}
	// Much is allocated that no one accounts for, and past a hard limit the runtime dies.
	if room.Hard != mem.Unlimited {
		room.Hard = b.held + min(room.Hard-b.held, b.roomNow().Hard)
	}
	return max(0, min(room.Free, room.Hard)-others)
}

func (b *budget) fits(name string, more mem.Size) error {
	need := b.used + more
	if need <= alwaysFits && b.aside.Load() == 0 && (b.limit == 0 || need <= b.limit) {
		return nil
	}
	if allowed := b.allowed(); need > allowed {
		return TooLarge("the "+name+" table", need, allowed)
	}
	return nil
}

func (b *budget) admit(name string, more mem.Size) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.fits(name, more)
}

// peak returns the most that getting the tables one after the other adds to what
// is used. Those that are ready need not be built.
func (b *budget) peak(recipes []Recipe, ready func(Recipe) bool) mem.Size {
	var kept, peak, earlierBuild mem.Size
	for _, r := range recipes {
		if _, counted := b.reserved[r]; counted {
			continue
		}
		if !ready(r) {
			peak = max(peak, kept+r.BuildMemory())
		}
		kept += r.Memory()
	}
	for _, extra := range b.reserved {
		earlierBuild = max(earlierBuild, extra)
	}
	return max(peak, kept+earlierBuild)
}

func (b *budget) check(recipes []Recipe, ready func(Recipe) bool) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.fits(recipes[0].String(), b.peak(recipes, ready))
}

func (b *budget) reserve(recipes []Recipe, ready func(Recipe) bool) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if err := b.fits(recipes[0].String(), b.peak(recipes, ready)); err != nil {
		return err
	}
	for _, r := range recipes {
		if _, counted := b.reserved[r]; counted {
			continue
		}
		b.used += r.Memory()
		b.reserved[r] = 0
		if !ready(r) {
			b.reserved[r] = r.BuildMemory() - r.Memory()
		}
	}
	return nil
}

// settle records that a table is held, and needs no more building.
func (b *budget) settle(r Recipe) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if _, counted := b.reserved[r]; !counted {
		b.used += r.Memory()
	}
	b.held += r.Memory()
	b.reserved[r] = 0
}

// SetAside keeps some memory from tables, for work that goes with them, until release is first called.
func (k *Keeper) SetAside(size mem.Size) (release func()) {
	k.budget.aside.Add(int64(size))
	return sync.OnceFunc(func() { k.budget.aside.Add(-int64(size)) })
}

func (b *budget) release(r Recipe) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.used -= r.Memory()
	delete(b.reserved, r)
}

// Allow sets memory aside for something that only saves time, if there is room.
func (k *Keeper) Allow(size mem.Size) bool {
	b := &k.budget
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.fits("", size+b.peak(nil, nil)) != nil {
		return false
	}
	b.used += size
	return true
}

// Spare returns the memory that tables may still take.
func (k *Keeper) Spare() mem.Size {
	b := &k.budget
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return max(0, b.allowed()-b.used)
}

// FitWorkers returns how many of the wanted workers may run, if each takes so much
// memory. Together they get at most half of what there is, and one always runs.
func (k *Keeper) FitWorkers(wanted int, each mem.Size) int {
	if wanted == 1 || mem.Size(wanted)*each <= 4*alwaysFits {
		return wanted
	}
	b := &k.budget
	b.mutex.Lock()
	defer b.mutex.Unlock()
	room := b.room()
	total := min(room.Free, room.Hard)
	share := min(total/2, max(b.workers, total-b.used-b.peak(nil, nil)))
	fit := int(min(mem.Size(wanted), max(1, share/each)))
	b.workers = max(b.workers, mem.Size(fit)*each)
	return fit
}
