package room

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// A code is ten characters of Crockford's base 32, which has no look-alikes: 50 bits that can be read aloud.
const (
	codeAlphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
	codeLength   = 10
	// maxTypedBytes is checked first, because anyone may send a code and normalising can grow a text elevenfold.
	maxTypedBytes = 256
)

// Code is the secret in a link, in the form that is shown: "K7M2Q-9XW4T".
type Code string

// NewCode returns a random code.
func NewCode() Code {
	var code [codeLength]byte
	_, _ = rand.Read(code[:]) // never fails
	for i, b := range code {
		code[i] = codeAlphabet[int(b)%len(codeAlphabet)]
	}
	return Code(string(code[:codeLength/2]) + "-" + string(code[codeLength/2:]))
}

// Valid reports whether c has the length and letters of a code.
func (c Code) Valid() bool {
	plain := plainCode(string(c))
	return len(plain) == codeLength && strings.Trim(plain, codeAlphabet) == ""
}

// Matches reports, in constant time, whether a guest typed this code.
// Case, spaces, punctuation and look-alike letters do not matter.
func (c Code) Matches(typed string) bool {
	return len(typed) <= maxTypedBytes && c.Valid() &&
		subtle.ConstantTimeCompare([]byte(plainCode(string(c))), []byte(plainCode(typed))) == 1
}

func plainCode(typed string) string {
	return strings.Map(func(r rune) rune {
		switch r = unicode.ToUpper(r); {
		case r == 'O':
			return '0'
		case r == 'I' || r == 'L':
			return '1'
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			return r
		}
		return -1
	}, norm.NFKC.String(typed))
}

// Digest is the same for each way of typing a code. A hub finds a room by it.
func (c Code) Digest() [sha256.Size]byte {
	if len(c) > maxTypedBytes {
		c = ""
	}
	return hash(plainCode(string(c)))
}
