package infile

import (
	"encoding/binary"
	"os"

	"golang.org/x/sys/windows"
)

// Changed returns when a file last changed, in ticks. Unlike the time of modification, a copy does not set it back.
func Changed(file *os.File) (int64, error) {
	const size, changeTimeAt = 40, 24 // of FILE_BASIC_INFO
	info := make([]byte, size)
	err := windows.GetFileInformationByHandleEx(windows.Handle(file.Fd()), windows.FileBasicInfo, &info[0], size)
	return int64(binary.LittleEndian.Uint64(info[changeTimeAt:])), err
}

func open(path string) (*os.File, error) { return os.Open(path) }
