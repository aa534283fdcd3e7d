package props

import (
	"math"
	"slices"
	"testing"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/scenario"
)

func setOf(pairs ...string) *Set {
	var config scenario.Config
	for pair := range slices.Chunk(pairs, 2) {
		config = append(config, scenario.Property{Name: pair[0], Value: pair[1], Source: scenario.Source{File: "f", Line: len(config) + 1}})
	}
	return New(config, &finding.List{})
}

func TestSubstitution(t *testing.T) {
	for value, want := range map[string]string{
		"${a}/${b}": "1/1x", "${n${a}}": "nested", "${unset}/${a}": "${unset}/${a}", "${env.HOME:-none}": "none", "${v}": "${v}", "${a b}": "${a b}",
	} {
		s := setOf("a", "1", "b", "${a}x", "n1", "nested", "v", value)
		if got := s.String("v", ""); got != want || s.Findings.Failed() {
			t.Errorf("%s gives %q and %v, want %q", value, got, s.Findings.All(), want)
		}
	}
}

func TestALoopOfReferencesIsRefusedAtItsLine(t *testing.T) {
	s := setOf("a", "${b}", "b", "${a}")
	s.String("b", "")
	if all := s.Findings.All(); len(all) != 1 || all[0].Code != "substitution" || all[0].Line != 2 {
		t.Errorf("findings: %v", all)
	}
}

func TestNumbersAreReadAsJavaReadsThem(t *testing.T) {
	s := setOf("hex", " 0x10 ", "float", "1.5f", "big", "1e400")
	if s.Int("hex", 0) != 16 || s.Float32("float", 0) != 1.5 || !math.IsInf(s.Float64("big", 0), 1) || s.Findings.Failed() {
		t.Errorf("findings: %v", s.Findings.All())
	}
	for _, value := range []string{"1_000", "inf", "50%", "1,5"} {
		if s := setOf("v", value); s.Float32("v", 7) != 7 || !s.Findings.Failed() {
			t.Errorf("%q was taken for a number", value)
		}
	}
	if s := setOf("v", "3000000000"); s.Int("v", 7) != 7 || !s.Findings.Failed() {
		t.Error("an int took more than 32 bits")
	}
}

func TestUnreadLeavesOutWhatAReferenceRead(t *testing.T) {
	s := setOf("a", "${b}", "b", "1", "c", "2")
	if s.Int("a", 0); !slices.Equal(s.Unread(), []string{"c"}) {
		t.Errorf("unread: %v", s.Unread())
	}
}
