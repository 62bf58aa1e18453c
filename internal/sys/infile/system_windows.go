package infile

import (
	"os"

	"golang.org/x/sys/windows"

	"batch/internal/sys/mem"
)

// Changed returns when a file last changed, in ticks. Unlike the time of modification, a copy does not set it back.
func Changed(file *os.File) (int64, error) {
	const words, changeTime = 5, 3 // of FILE_BASIC_INFO
	info := make([]uint64, words)
	raw := mem.AsBytes(info)
	err := windows.GetFileInformationByHandleEx(windows.Handle(file.Fd()), windows.FileBasicInfo, &raw[0], uint32(len(raw)))
	return int64(info[changeTime]), err
}

func open(path string) (*os.File, error) { return os.Open(path) }
