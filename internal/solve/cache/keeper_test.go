package cache

import (
	"strings"
	"testing"

	"batch/internal/fault"
	"batch/internal/puzzle"
	"batch/internal/reference"
	"batch/internal/solve/lookup"
	"batch/internal/sys/mem"
)

// storedKey is a small table that is cached all the same.
type storedKey struct{ lookup.Key }

func (storedKey) Stored() bool { return true }

func key(blank int) storedKey {
	return storedKey{lookup.Key{Shape: puzzle.Shape{Rows: 5, Cols: 2}, Blank: blank}}
}

func TestAHardLimitCountsWhatOthersHaveTakenSince(t *testing.T) {
	const beside = 20 * mem.MiB
	r := key(9)
	for left, want := range map[mem.Size]bool{r.BuildMemory() + beside: true, r.BuildMemory() + beside - 1: false} {
		k := NewKeeper(Config{Workers: 1})
		k.budget.room = func() mem.Room { return mem.Room{Free: mem.GiB, Hard: mem.GiB} }
		k.budget.roomNow = func() mem.Room { return mem.Room{Free: mem.GiB, Hard: left} }
		release := k.SetAside(beside)
		err := k.Reserve(r)
		release()
		release()
		if (err == nil) != want || !want && k.Spare() != left {
			t.Errorf("with %d bytes left: %v, and %d to spare", left, err, k.Spare())
		}
	}
}

func TestAReservationIsAPromise(t *testing.T) {
	first, second := key(9), key(7)
	k := NewKeeper(Config{Workers: 2, Memory: first.BuildMemory() + second.Memory() - 1})
	reference.Check(k.Reserve(first))
	if fault.LackOf(k.Reserve(second)) != fault.MoreMemory || k.Stats().Tables != 0 {
		t.Error("a second table took the memory that building the first one needs")
	}
	if words, err := k.Get(t.Context(), first); err != nil || len(words) != first.Words() || k.Stats().Workers != 2 {
		t.Errorf("%d words, %v, %+v", len(words), err, k.Stats())
	}
}

func TestACachedTableNeedsNoRoomForBuilding(t *testing.T) {
	r, store := key(9), &Store{Dir: t.TempDir()}
	tight := func() *Keeper { return NewKeeper(Config{Workers: 1, Store: store, Memory: r.Memory()}) }
	if tight().Reserve(r) == nil {
		t.Error("there is no room to build it")
	}
	reference.Check(NewKeeper(Config{Workers: 1, Store: store}).Prebuild(t.Context(), r))
	reference.Check(tight().Reserve(r))
	reference.Check(store.Save(r.String(), make([]uint64, r.Words())))
	if tight().Reserve(r) == nil {
		t.Error("there is no room to rebuild it")
	}
}

func TestPrebuildRebuildsWrongContent(t *testing.T) {
	r, store, notes := key(9), &Store{Dir: t.TempDir()}, ""
	keeper := func() *Keeper {
		return NewKeeper(Config{Workers: 1, Store: store, Listener: Listener{Note: func(note fault.Message) { notes += note.Text }}})
	}
	k := keeper()
	reference.Check(k.Reserve(r))
	words := reference.Must(k.Get(t.Context(), r))
	clear(words[len(words)/3:][:len(words)/200])
	reference.Check(store.Save(r.String(), words))
	for range 2 {
		reference.Check(keeper().Prebuild(t.Context(), r))
	}
	if strings.Count(notes, "wrong content") != 1 {
		t.Errorf("the notes are %q", notes)
	}
}

func TestWorkersShareTheMemoryWithTables(t *testing.T) {
	k := NewKeeper(Config{Memory: mem.GiB})
	k.budget.room = func() mem.Room { return mem.Room{Free: mem.GiB, Hard: 100 * mem.MiB} }
	if workers := k.FitWorkers(64, 10*mem.MiB); workers != 5 || k.Spare() != 50*mem.MiB {
		t.Errorf("%d workers, and %v for tables", workers, k.Spare())
	}
}

func TestRoomToBuildATableIsKeptUntilItIsBuilt(t *testing.T) {
	r := key(9)
	k := NewKeeper(Config{Workers: 1, Memory: r.BuildMemory() + 1})
	reference.Check(k.Reserve(r))
	if k.Allow(2) || !k.Allow(1) {
		t.Error("not just the spare byte was given away")
	}
	reference.Must(k.Get(t.Context(), r))
	if !k.Allow(r.BuildMemory()-r.Memory()) || k.Allow(1) {
		t.Error("not just the room for building came back")
	}
}

func TestACacheThatCannotBeWrittenCostsOneNote(t *testing.T) {
	notes := 0
	k := NewKeeper(Config{Workers: 1, Store: &Store{Dir: "keeper.go/cache"}, Listener: Listener{Note: func(fault.Message) { notes++ }}})
	reference.Must(k.Get(t.Context(), key(9)))
	reference.Must(k.Get(t.Context(), key(7)))
	k.Close()
	if _, err := k.Get(t.Context(), key(9)); notes != 1 || err == nil {
		t.Errorf("%d notes, and after Close %v", notes, err)
	}
}
