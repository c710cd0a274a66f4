package fix

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Replace puts new content in the place of the old, so that a reader or a crash meets one or the other.
// The file keeps its mode, and a link to it stays a link. If it no longer holds the old content, it is left alone.
func Replace(name string, old, content []byte) error {
	target, err := filepath.EvalSymlinks(name)
	if err != nil {
		return err
	}
	info, err := os.Stat(target)
	if err != nil {
		return err
	}
	temporary, err := os.CreateTemp(filepath.Dir(target), ".validatord-")
	if err != nil {
		return err
	}
	// After the rename, there is nothing to remove.
	defer os.Remove(temporary.Name())
	if err := fill(temporary, content, info); err != nil {
		return err
	}
	current, err := os.ReadFile(target)
	if err != nil {
		return err
	}
	if !bytes.Equal(current, old) {
		return errors.New("it changed while it was being fixed; run the command again")
	}
	return os.Rename(temporary.Name(), target)
}

func fill(file *os.File, content []byte, like fs.FileInfo) error {
	_, err := file.Write(content)
	keepOwner(file, like)
	return errors.Join(err, file.Chmod(like.Mode()), file.Sync(), file.Close())
}
