package rooms

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"

	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/state"
)

// leastFileBytes is what the smallest file is taken to cost: a block of the disk.
const leastFileBytes = 4096

// changeFiles counts the numbered files in .state, each of which holds one save's change to the
// parts Members and Marks. Once they have cost as much as those parts, the parts are written whole
// and the numbers start again. So over time a save costs about twice what has changed.
// With the zero value the next save is whole.
type changeFiles struct {
	count     int
	allowance int // the bytes that further changes may take
}

func changeName(number int) string { return fmt.Sprintf("change-%d.json", number) }

func (c *changeFiles) nextName() string { return changeName(c.count + 1) }

func (c *changeFiles) add(content []byte) {
	c.count++
	c.allowance -= max(len(content), leastFileBytes)
}

// isWholeDue reports whether the changes have used their allowance, or the file that they follow has gone.
func (c *changeFiles) isWholeDue(folder *roomFolder) bool {
	return c.allowance <= 0 || folder.lacks(path.Join(format.StateDir, string(state.Members)))
}

// restore takes in the changes, up to the first that is missing, damaged or left over.
// That leaves the room as it was at some save, so the posts since then arrive again.
func (c *changeFiles) restore(folder *roomFolder, room *state.Room) error {
	for {
		content, err := folder.host.data.Read(folder.path(format.StateDir, c.nextName()))
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil {
			return err
		}
		var change state.Change
		if err := json.Unmarshal(content, &change); err != nil {
			folder.host.log.Warn("state file is damaged and is passed over", "room", folder.name, "file", c.nextName(), "cause", err)
			return nil
		}
		if !room.RestoreChange(&change) {
			return nil
		}
		c.add(content)
	}
}

// write makes a change durable.
func (c *changeFiles) write(folder *roomFolder, change *state.Change) error {
	if change.IsWhole() {
		return c.writeWhole(folder, change)
	}
	content, err := json.Marshal(change)
	if err != nil {
		return err
	}
	if err := folder.writeState(c.nextName(), content); err != nil {
		return err
	}
	c.add(content)
	return nil
}

// writeWhole writes the marks last. A crash before that loses some, as inUseFile allows for.
func (c *changeFiles) writeWhole(folder *roomFolder, change *state.Change) error {
	members, marks, err := change.AsParts()
	if err != nil {
		return err
	}
	if err := folder.writeState(string(state.Members), members); err != nil {
		return err
	}
	*c = changeFiles{allowance: len(members) + len(marks)}
	return folder.writeIfChanged(path.Join(format.StateDir, string(state.Marks)), marks)
}
