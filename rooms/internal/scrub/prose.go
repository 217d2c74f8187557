package scrub

import (
	"reflect"
	"slices"
	"strings"
)

// structural names the fields that the rules go by: members, rooms, paths, hashes and fixed words.
// A field that is added later counts as prose until it is named here, so no text hides in it.
var structural = strings.Fields(`Author To Origin Owner Reviewer From Sponsors By Alias OtherAlias Member Holder With Room OtherRoom
	Path Trespasses Edits Pins Record ContractTexts Commit Fingerprint Expanded Snapshot Drift
	Steps Passed Verdict Gate Kind State Sighting LookedAt`)

// Prose returns a copy of a value in which each string that a member may have worded is edited.
// Strings of a named type, such as ids, stay as they are. The value is not changed.
func Prose[T any](value T, edit func(string) string) T {
	editProse(reflect.ValueOf(&value).Elem(), edit)
	return value
}

// editProse replaces what a value points to by a copy before it edits that.
func editProse(value reflect.Value, edit func(string) string) {
	switch kind := value.Kind(); {
	case value.Type() == reflect.TypeFor[string]():
		value.SetString(edit(value.String()))
	case kind == reflect.Pointer && !value.IsNil():
		copied := reflect.New(value.Type().Elem())
		copied.Elem().Set(value.Elem())
		editProse(copied.Elem(), edit)
		value.Set(copied)
	case kind == reflect.Slice && value.Len() > 0:
		value.Set(reflect.AppendSlice(reflect.Zero(value.Type()), value))
		for i := range value.Len() {
			editProse(value.Index(i), edit)
		}
	case kind == reflect.Map && value.Len() > 0:
		copied := reflect.MakeMap(value.Type())
		for key, content := range value.Seq2() {
			edited := reflect.New(content.Type()).Elem()
			edited.Set(content)
			editProse(edited, edit)
			copied.SetMapIndex(key, edited)
		}
		value.Set(copied)
	case kind == reflect.Struct:
		for field, content := range value.Fields() {
			if field.IsExported() && !slices.Contains(structural, field.Name) {
				editProse(content, edit)
			}
		}
	}
}

// ProseOf returns the strings that Prose would edit.
func ProseOf[T any](value T) []string {
	var texts []string
	Prose(value, func(text string) string {
		texts = append(texts, text)
		return text
	})
	return texts
}
