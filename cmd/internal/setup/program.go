package setup

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const programName = "whiteboard"

// Program returns how other programs should start this one. That is its place on PATH, which is often a
// link that an upgrade points elsewhere, or for a shared file its bare name. Off PATH, it is its full path.
func Program(shared bool) (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", err
	}
	if strings.Contains(program, "go-build") {
		return "", errors.New("this copy is one that `go run` will delete; run `go install ./cmd/whiteboard`, and then that copy")
	}
	onPath, err := exec.LookPath(programName)
	switch {
	case err != nil || !isThisProgram(onPath):
		return program, nil //nolint:nilerr // it need not be on PATH
	case shared:
		return programName, nil
	}
	return onPath, nil
}

// bypassedPlaceOnPath returns this program's place on PATH, and reports whether some settings name it by another path.
func bypassedPlaceOnPath(program string) (onPath string, isBypassed bool) {
	onPath, err := exec.LookPath(programName)
	return onPath, err == nil && filepath.IsAbs(program) && program != onPath && isThisProgram(onPath)
}

func isThisProgram(path string) bool {
	program, _ := os.Executable()
	own, _ := os.Stat(program)
	other, _ := os.Stat(path)
	return os.SameFile(own, other)
}

// isOurProgram reports whether a program in a client's settings is this one, or is named whiteboard. If it is
// given flags of ours, a name that only starts so is enough, as whiteboard-1.2 does.
func isOurProgram(path string, hasOurFlags bool) bool {
	name := strings.TrimSuffix(filepath.Base(path), ".exe")
	return name == programName || (hasOurFlags && strings.HasPrefix(name, programName)) || isThisProgram(path)
}
