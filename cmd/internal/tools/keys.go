package tools

import (
	"encoding/json"
	"reflect"
	"slices"

	"whiteboard/cmd/internal/secrets"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// KeyWarning says that a write held well-known keys. It never holds one.
type KeyWarning struct {
	// Kinds name them, as in "a GitHub token".
	Kinds []string `json:"kinds"`
	// Masked is set if they were not stored.
	Masked bool `json:"masked,omitempty"`
	// ID is the post that holds them, if the write made one.
	ID      sections.ID `json:"id,omitempty"`
	Message string      `json:"message"`
}

// keyScreen applies a server's policy to the texts of one write.
type keyScreen struct {
	policy secrets.Policy
	kinds  []string
}

// arguments screens those of a call's arguments that may be stored.
func (s *keyScreen) arguments(op *Operation, args reflect.Value) {
	for _, param := range op.Params {
		mayBeStored := !op.Effect.ReadOnly || param.stored
		if mayBeStored && !param.secret && !param.unscreened {
			s.value(args.Elem().FieldByIndex(param.field))
		}
	}
}

// value screens every string in a value, and masks it in place if the policy says so.
func (s *keyScreen) value(value reflect.Value) {
	switch value.Kind() {
	case reflect.String:
		keys := secrets.Find(value.String())
		for _, key := range keys {
			if !slices.Contains(s.kinds, key.Kind) {
				s.kinds = append(s.kinds, key.Kind)
			}
		}
		if len(keys) > 0 && s.policy == secrets.Mask {
			value.SetString(secrets.Without(value.String(), keys))
		}
	case reflect.Pointer:
		s.value(value.Elem())
	case reflect.Slice:
		for i := range value.Len() {
			s.value(value.Index(i))
		}
	case reflect.Struct:
		for field, content := range value.Fields() {
			if field.IsExported() {
				s.value(content)
			}
		}
	default:
	}
}

// refusal returns why the write must not be stored, or nil.
func (s *keyScreen) refusal() *reason.Error {
	if len(s.kinds) == 0 || s.policy != secrets.Refuse {
		return nil
	}
	return reason.KeyRefused.Refuse(reason.Facts{Names: s.kinds})
}

// warning returns what to tell the writer, or nil. stored is the write's result.
func (s *keyScreen) warning(c *call, stored Value) *KeyWarning {
	if len(s.kinds) == 0 {
		return nil
	}
	facts := reason.Facts{Names: s.kinds, ID: idIn(stored)}
	if c.Session != nil {
		facts.Room = c.Room().Name
	}
	warning, words := &KeyWarning{Kinds: s.kinds, Masked: s.policy == secrets.Mask, ID: facts.ID}, reason.KeyStored
	if warning.Masked {
		words = reason.KeyMasked
	}
	warning.Message = words.With(facts).Words(c.request.Voice)
	return warning
}

// idIn returns the id that the JSON API gives for a result, or "".
func idIn(result Value) sections.ID {
	var named struct {
		ID sections.ID `json:"id"`
	}
	data, _ := json.Marshal(result)
	_ = json.Unmarshal(data, &named) // a result without an id names no post
	return named.ID
}
