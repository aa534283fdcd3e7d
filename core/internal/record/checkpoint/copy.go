// Package checkpoint copies a simulation's whole state, and keeps a bounded
// number of copies from which any moment can be replayed.
//
// The copy follows pointers, slices, maps and interfaces, so a scheduler needs no
// code of its own for it and cannot forget a field. In return, state obeys three
// rules: it holds no func; no pointer leads into the middle of a struct or a
// slice; and no two slices that are written to share an array.
//
// A field tagged `checkpoint:"share"` never changes, and is not followed. One
// tagged `checkpoint:"drop"` is zero in the copy.
package checkpoint

import (
	"reflect"
	"unsafe"
)

// Freezable is state that at some point stops changing. From then on copies share it.
type Freezable interface{ Frozen() bool }

// Copy returns a deep copy of root, and about how many bytes it takes. It calls
// pause, unless that is nil, every few milliseconds.
func Copy[T any](root *T, pause func()) (*T, int) {
	c := copier{copies: map[unsafe.Pointer]reflect.Value{}, shapes: map[reflect.Type]*shape{}}
	c.deepen(reflect.ValueOf(&root).Elem())
	// A work list, as chains of pointers can be longer than a stack.
	for visited := 1; len(c.shallow) > 0; visited++ {
		last := len(c.shallow) - 1
		next := c.shallow[last]
		c.shallow = c.shallow[:last]
		c.deepen(next)
		if pause != nil && visited%1024 == 0 {
			pause()
		}
	}
	return root, c.bytes
}

type copier struct {
	copies  map[unsafe.Pointer]reflect.Value
	shapes  map[reflect.Type]*shape
	shallow []reflect.Value
	bytes   int
}

// shape is what a type needs beyond a copy of its bytes.
type shape struct {
	flat             bool
	follow, dropping []int
}

func (c *copier) shapeOf(t reflect.Type) *shape {
	if known := c.shapes[t]; known != nil {
		return known
	}
	s := &shape{}
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface, reflect.Func, reflect.Chan:
	case reflect.Array:
		s.flat = c.shapeOf(t.Elem()).flat
	case reflect.Struct:
		for i := range t.NumField() {
			switch field := t.Field(i); field.Tag.Get("checkpoint") {
			case "share":
			case "drop":
				s.dropping = append(s.dropping, i)
			default:
				if !c.shapeOf(field.Type).flat {
					s.follow = append(s.follow, i)
				}
			}
		}
		s.flat = len(s.follow)+len(s.dropping) == 0
	default:
		s.flat = true
	}
	c.shapes[t] = s
	return s
}

// deepen replaces all that v refers to with copies. v is settable, and already the copy's own.
func (c *copier) deepen(v reflect.Value) {
	switch v.Kind() {
	case reflect.Struct:
		s := c.shapeOf(v.Type())
		for _, i := range s.follow {
			c.deepen(unlocked(v.Field(i)))
		}
		for _, i := range s.dropping {
			unlocked(v.Field(i)).SetZero()
		}
	case reflect.Array:
		c.deepenElements(v)
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface, reflect.Func, reflect.Chan:
		if !v.IsNil() {
			v.Set(c.duplicate(v))
		}
	default:
	}
}

func (c *copier) duplicate(v reflect.Value) reflect.Value {
	switch t := v.Type(); v.Kind() {
	case reflect.Pointer:
		if f, ok := v.Interface().(Freezable); ok && f.Frozen() {
			return v
		}
		copied, seen := c.copies[v.UnsafePointer()]
		if !seen {
			copied = reflect.New(t.Elem())
			copied.Elem().Set(v.Elem())
			c.copies[v.UnsafePointer()] = copied
			c.shallow = append(c.shallow, copied.Elem())
			c.bytes += int(t.Elem().Size())
		}
		return copied
	case reflect.Slice:
		copied := reflect.MakeSlice(t, v.Len(), v.Len())
		reflect.Copy(copied, v)
		c.bytes += v.Len() * int(t.Elem().Size())
		c.deepenElements(copied)
		return copied
	case reflect.Map:
		copied := reflect.MakeMapWithSize(t, v.Len())
		for key, value := range v.Seq2() {
			copied.SetMapIndex(c.detached(key), c.detached(value))
		}
		c.bytes += 2 * v.Len() * int(t.Key().Size()+t.Elem().Size())
		return copied
	case reflect.Interface:
		return c.detached(v.Elem())
	default:
		panic("checkpoint: state holds a " + t.String())
	}
}

func (c *copier) deepenElements(v reflect.Value) {
	if !c.shapeOf(v.Type().Elem()).flat {
		for i := range v.Len() {
			c.deepen(v.Index(i))
		}
	}
}

// detached copies a value that cannot be set in place.
func (c *copier) detached(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	c.deepen(copied)
	return copied
}

// unlocked makes an unexported field settable.
func unlocked(field reflect.Value) reflect.Value {
	return reflect.NewAt(field.Type(), unsafe.Pointer(field.UnsafeAddr())).Elem()
}
