package program

import (
	"cmp"
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"batch/internal/sys/mem"
)

// This file is the system's calls for job objects, which take their structures by unsafe pointers.

var (
	resumeProcess    = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")
	kernel32         = windows.NewLazySystemDLL("kernel32.dll")
	getProcessMemory = kernel32.NewProc("K32GetProcessMemoryInfo")
	// Package windows has these too, but by way of an integer, which does not keep the structure in its place.
	setJobInformation   = kernel32.NewProc("SetInformationJobObject")
	queryJobInformation = kernel32.NewProc("QueryInformationJobObject")
)

type job windows.Handle

// newJob returns one whose processes end when it is closed, and crash without a dialog.
func newJob() (job, error) {
	handle, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | windows.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
	ok, _, err := setJobInformation.Call(uintptr(handle), windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), unsafe.Sizeof(limits))
	if ok == 0 {
		job(handle).close()
		return 0, err
	}
	return job(handle), nil
}

func (j job) close() { _ = windows.CloseHandle(windows.Handle(j)) }

func (j job) terminate() { _ = windows.TerminateJobObject(windows.Handle(j), 1) }

// takeSuspended puts a process in the job, and lets it run.
func (j job) takeSuspended(process *os.Process) (err error) {
	handleErr := process.WithHandle(func(handle uintptr) {
		if err = windows.AssignProcessToJobObject(windows.Handle(j), windows.Handle(handle)); err != nil {
			return
		}
		if status, _, _ := resumeProcess.Call(handle); status != 0 {
			err = windows.NTStatus(status)
		}
	})
	return cmp.Or(handleErr, err)
}

// query fills in some information, or leaves it zero.
func query[Information any](j job, class uintptr) *Information {
	info := new(Information)
	_, _, _ = queryJobInformation.Call(uintptr(j), class, uintptr(unsafe.Pointer(info)), unsafe.Sizeof(*info), 0)
	return info
}

// processIDList is JOBOBJECT_BASIC_PROCESS_ID_LIST.
type processIDList struct {
	_, listed uint32
	ids       [1024]uintptr
}

func (j job) processes() []uintptr {
	list := query[processIDList](j, windows.JobObjectBasicProcessIdList)
	return list.ids[:list.listed]
}

// accounting is JOBOBJECT_BASIC_ACCOUNTING_INFORMATION.
type accounting struct {
	userTicks, kernelTicks int64
	_                      [2]int64
	_                      [4]uint32
}

func (j job) cpuTime() time.Duration {
	const tick = 100 * time.Nanosecond
	times := query[accounting](j, windows.JobObjectBasicAccountingInformation)
	return time.Duration(times.userTicks+times.kernelTicks) * tick
}

// memoryCounters is PROCESS_MEMORY_COUNTERS.
type memoryCounters struct {
	_                          [2]uint32
	peakWorkingSet, workingSet uintptr
	_                          [6]uintptr
}

// workingSet returns the resident memory of a process, or 0 if that has ended.
func workingSet(pid uintptr) (now, peak mem.Size) {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return 0, 0
	}
	defer func() { _ = windows.CloseHandle(process) }()
	var counters memoryCounters
	_, _, _ = getProcessMemory.Call(uintptr(process), uintptr(unsafe.Pointer(&counters)), unsafe.Sizeof(counters))
	return mem.Size(counters.workingSet), mem.Size(counters.peakWorkingSet)
}
