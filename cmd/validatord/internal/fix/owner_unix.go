//go:build unix

package fix

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner keeps root, as in a container, from taking a user's file. Other users may not be allowed to.
func keepOwner(file *os.File, like fs.FileInfo) {
	if owner, ok := like.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(owner.Uid), int(owner.Gid))
	}
}
