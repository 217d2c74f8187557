package config

import (
	"errors"
	"fmt"
	"log/slog"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Value is a setting's field. An error of Set says what the value must be.
type Value interface {
	Set(text string) error
	String() string
	Type() string
}

type text struct {
	field    *string
	required bool
}

func (v text) String() string { return *v.field }
func (text) Type() string     { return "text" }
func (v text) Set(given string) error {
	if *v.field = strings.TrimSpace(given); *v.field == "" && v.required {
		return errors.New("must not be empty")
	}
	return nil
}

type truth struct{ field *bool }

func (v truth) String() string { return strconv.FormatBool(*v.field) }
func (truth) Type() string     { return "bool" }
func (v truth) Set(given string) error {
	given = strings.ToLower(strings.TrimSpace(given))
	if *v.field = slices.Contains([]string{"true", "yes", "on", "1"}, given); !*v.field && !slices.Contains([]string{"false", "no", "off", "0"}, given) {
		return errors.New("must be true or false")
	}
	return nil
}

type whole struct {
	field *int
	least int
}

func (v whole) String() string { return strconv.Itoa(*v.field) }
func (whole) Type() string     { return "number" }
func (v whole) Set(given string) (err error) {
	if *v.field, err = strconv.Atoi(strings.ReplaceAll(strings.TrimSpace(given), "_", "")); err != nil || *v.field < v.least {
		return fmt.Errorf("must be a whole number, at least %d", v.least)
	}
	return nil
}

type number struct{ field *float64 }

func (v number) String() string { return strconv.FormatFloat(*v.field, 'f', -1, 64) }
func (number) Type() string     { return "number" }
func (v number) Set(given string) (err error) {
	if *v.field, err = strconv.ParseFloat(strings.TrimSpace(given), 64); err != nil || *v.field < 0 || math.IsNaN(*v.field) || math.IsInf(*v.field, 0) {
		return errors.New("must be a number that is not negative, such as 24 or 0.5")
	}
	return nil
}

type span struct {
	field *time.Duration
	unit  time.Duration
}

func (v span) String() string {
	return strconv.FormatFloat(float64(*v.field)/float64(v.unit), 'f', -1, 64)
}
func (span) Type() string { return "number" }
func (v span) Set(given string) error {
	const longest = 100 * 365 * 24 * time.Hour
	var count float64
	err := number{&count}.Set(given)
	if *v.field = time.Duration(min(count*float64(v.unit), float64(longest))); err != nil || *v.field <= 0 {
		return errors.New("must be a number above 0, such as 24 or 0.5")
	}
	return nil
}

type names struct{ field *[]string }

func (v names) String() string { return strings.Join(*v.field, ",") }
func (names) Type() string     { return "list" }
func (v names) Set(given string) error {
	if strings.Contains(given, "/") {
		return errors.New("must be host names, with no http:// and no path")
	}
	*v.field = strings.Fields(strings.ToLower(strings.ReplaceAll(given, ",", " ")))
	return nil
}

type level struct{ field *slog.Level }

func (v level) String() string { return strings.ToLower(v.field.String()) }
func (level) Type() string     { return "text" }
func (v level) Set(given string) error {
	if v.field.UnmarshalText([]byte(strings.TrimSpace(given))) != nil {
		return errors.New("must be debug, info, warn or error")
	}
	return nil
}
