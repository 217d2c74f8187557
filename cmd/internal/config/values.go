package config

import (
	"errors"
	"fmt"
	"log/slog"
	"math"
	"strconv"
	"strings"
	"time"

	"whiteboard/cmd/internal/secrets"
)

// Value is a setting's field. An error of Set says what the value must be.
type Value interface {
	Set(text string) error
	String() string
	Type() string
}

type textValue struct {
	field    *string
	required bool
}

func (v textValue) String() string { return *v.field }
func (textValue) Type() string     { return "text" }
func (v textValue) Set(given string) error {
	*v.field = strings.TrimSpace(given)
	if *v.field == "" && v.required {
		return errors.New("must not be empty")
	}
	return nil
}

type boolValue struct{ field *bool }

func (v boolValue) String() string { return strconv.FormatBool(*v.field) }
func (boolValue) Type() string     { return "bool" }
func (v boolValue) Set(given string) error {
	switch strings.ToLower(strings.TrimSpace(given)) {
	case "true", "yes", "on", "1":
		*v.field = true
	case "false", "no", "off", "0":
		*v.field = false
	default:
		return errors.New("must be true or false")
	}
	return nil
}

type intValue struct {
	field *int
	least int
}

func (v intValue) String() string { return strconv.Itoa(*v.field) }
func (intValue) Type() string     { return "number" }
func (v intValue) Set(given string) error {
	parsed, err := strconv.Atoi(strings.ReplaceAll(strings.TrimSpace(given), "_", ""))
	if err != nil || parsed < v.least {
		return fmt.Errorf("must be a whole number, at least %d", v.least)
	}
	*v.field = parsed
	return nil
}

type floatValue struct{ field *float64 }

func (v floatValue) String() string { return strconv.FormatFloat(*v.field, 'f', -1, 64) }
func (floatValue) Type() string     { return "number" }
func (v floatValue) Set(given string) error {
	parsed, err := strconv.ParseFloat(strings.TrimSpace(given), 64)
	if err != nil || parsed < 0 || math.IsNaN(parsed) || math.IsInf(parsed, 0) {
		return errors.New("must be a number that is not negative, such as 24 or 0.5")
	}
	*v.field = parsed
	return nil
}

type durationValue struct {
	field *time.Duration
	unit  time.Duration
}

func (v durationValue) String() string {
	return strconv.FormatFloat(float64(*v.field)/float64(v.unit), 'f', -1, 64)
}
func (durationValue) Type() string { return "number" }
func (v durationValue) Set(given string) error {
	const longest = 100 * 365 * 24 * time.Hour
	var count float64
	err := floatValue{&count}.Set(given)
	parsed := time.Duration(min(count*float64(v.unit), float64(longest)))
	if err != nil || parsed <= 0 {
		return errors.New("must be a number above 0, such as 24 or 0.5")
	}
	*v.field = parsed
	return nil
}

// delayValue is a durationValue that may be zero.
type delayValue struct{ durationValue }

func (v delayValue) Set(given string) error {
	var count float64
	if err := (floatValue{&count}).Set(given); err != nil {
		return err
	}
	if count == 0 {
		*v.field = 0
		return nil
	}
	return v.durationValue.Set(given)
}

type hostsValue struct{ field *[]string }

func (v hostsValue) String() string { return strings.Join(*v.field, ",") }
func (hostsValue) Type() string     { return "list" }
func (v hostsValue) Set(given string) error {
	if strings.Contains(given, "/") {
		return errors.New("must be host names, with no http:// and no path")
	}
	*v.field = strings.Fields(strings.ToLower(strings.ReplaceAll(given, ",", " ")))
	return nil
}

type policyValue struct{ field *secrets.Policy }

func (v policyValue) String() string { return string(*v.field) }
func (policyValue) Type() string     { return "text" }
func (v policyValue) Set(given string) error {
	policy := secrets.Policy(strings.ToLower(strings.TrimSpace(given)))
	if policy != secrets.Warn && policy != secrets.Mask && policy != secrets.Refuse {
		return errors.New("must be warn, mask or refuse")
	}
	*v.field = policy
	return nil
}

type levelValue struct{ field *slog.Level }

func (v levelValue) String() string { return strings.ToLower(v.field.String()) }
func (levelValue) Type() string     { return "text" }
func (v levelValue) Set(given string) error {
	if v.field.UnmarshalText([]byte(strings.TrimSpace(given))) != nil {
		return errors.New("must be debug, info, warn or error")
	}
	return nil
}
