package storage

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"
)

// unprivilegedID is the conventional "nonroot" user of container images.
const unprivilegedID = 65532

// BecomeOwner makes a root process give up root for the owner of dir, so that
// the files it writes there belong to that user. A folder that root owns is
// first handed to an unprivileged user. Other processes stay as they are.
func BecomeOwner(dir string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	var stat syscall.Stat_t
	if err := syscall.Stat(dir, &stat); err != nil {
		return err
	}
	if stat.Uid != 0 {
		return becomeUser(int(stat.Uid), int(stat.Gid))
	}
	if rootIsMappedUser() {
		return nil
	}
	if err := chownAll(dir, unprivilegedID, unprivilegedID); err != nil {
		return err
	}
	return becomeUser(unprivilegedID, unprivilegedID)
}

func becomeUser(uid, gid int) error {
	if err := syscall.Setgroups(nil); err != nil && !errors.Is(err, syscall.EPERM) {
		return err // a user namespace may forbid it, and then has no groups to drop
	}
	if err := syscall.Setgid(gid); err != nil {
		return err
	}
	return syscall.Setuid(uid)
}

// rootIsMappedUser is true in a rootless container, where "root" already is the
// host's user and any other id would lock that user out of the files.
func rootIsMappedUser() bool {
	mapping, _ := os.ReadFile("/proc/self/uid_map")
	fields := strings.Fields(string(mapping))
	return len(fields) >= 2 && fields[0] == "0" && fields[1] != "0"
}

func chownAll(dir string, uid, gid int) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	var names []string
	err = fs.WalkDir(root.FS(), ".", func(name string, _ fs.DirEntry, err error) error {
		names = append(names, name)
		return err
	})
	// Children first: without CAP_DAC_OVERRIDE, root cannot enter what it has given away.
	for _, name := range slices.Backward(names) {
		if err == nil {
			err = root.Lchown(name, uid, gid)
		}
	}
	return errors.Join(err, root.Close())
}
