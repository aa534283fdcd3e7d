package config

import (
	"slices"
	"strings"
)

// Reads tells what Read takes from an element of this name: whether it reads the text, and which attributes it reads.
func Reads(element string) (text bool, attributes []string) {
	switch {
	case slices.Contains(queueNames, element):
		return false, []string{"name", "type"}
	case element == "user":
		return false, []string{"name"}
	case strings.EqualFold(element, "rule"):
		return false, []string{"name", "create", "queue"}
	case element == "queuePlacementPolicy" || element == "reservation":
		return false, nil
	}
	isACL := slices.Contains([]string{"aclSubmitReservations", "aclAdministerReservations", "aclListReservations"}, element)
	isSetting := olderNames[element] != "" || slices.Contains(queueElements, element) || slices.Contains(topElements, element)
	return isACL || isSetting, nil
}
