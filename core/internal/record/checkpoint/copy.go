// Package checkpoint copies a simulation's whole state, and keeps a bounded
// number of copies from which any moment can be replayed.
//
// The copy follows pointers, slices, maps and interfaces, so a scheduler needs no
// code of its own for it and cannot forget a field. The state must follow three rules:
//
//   - It holds no func and no channel.
//   - No pointer points into the middle of a struct or a slice.
//   - Two slices that are written to do not share an array.
//
// A field tagged `checkpoint:"share"` never changes, and is not followed. One
// tagged `checkpoint:"drop"` is zero in the copy.
package checkpoint

import (
	"reflect"
	"unsafe"
)

// Freezable is state that stops changing at some point. Once it is Frozen, copies share it.
type Freezable interface{ Frozen() bool }

// Copy returns a deep copy of root, and about how many bytes it takes. It calls
// pause, unless that is nil, every few milliseconds.
func Copy[T any](root *T, pause func()) (*T, int) {
	c := copier{copies: map[unsafe.Pointer]reflect.Value{}, shapes: map[reflect.Type]*shape{}}
	c.deepen(reflect.ValueOf(&root).Elem())
	// This uses a list and not recursion, because a chain of pointers can be too long for the stack.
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
	copies map[unsafe.Pointer]reflect.Value
	shapes map[reflect.Type]*shape
	// shallow lists the copies that still refer to parts of the original.
	shallow []reflect.Value
	bytes   int
}

// shape says what a type needs after its bytes have been copied.
type shape struct {
	// flat says that it needs nothing.
	flat bool
	// follow and drop index the fields of a struct that are copied deeply, and those that are set to zero.
	follow, drop []int
}

func (c *copier) shapeOf(t reflect.Type) *shape {
	known := c.shapes[t]
	if known != nil {
		return known
	}
	s := &shape{}
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface, reflect.Func, reflect.Chan:
	case reflect.Array:
		s.flat = c.shapeOf(t.Elem()).flat
	case reflect.Struct:
		for i := range t.NumField() {
			field := t.Field(i)
			switch field.Tag.Get("checkpoint") {
			case "share":
			case "drop":
				s.drop = append(s.drop, i)
			default:
				if !c.shapeOf(field.Type).flat {
					s.follow = append(s.follow, i)
				}
			}
		}
		s.flat = len(s.follow)+len(s.drop) == 0
	default:
		s.flat = true
	}
	c.shapes[t] = s
	return s
}

// deepen replaces all that v refers to with copies. v must be settable, and part of the copy.
func (c *copier) deepen(v reflect.Value) {
	switch v.Kind() {
	case reflect.Struct:
		s := c.shapeOf(v.Type())
		for _, i := range s.follow {
			c.deepen(settable(v.Field(i)))
		}
		for _, i := range s.drop {
			settable(v.Field(i)).SetZero()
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
	t := v.Type()
	switch v.Kind() {
	case reflect.Pointer:
		freezable, ok := v.Interface().(Freezable)
		if ok && freezable.Frozen() {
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
			copied.SetMapIndex(c.copyValue(key), c.copyValue(value))
		}
		c.bytes += 2 * v.Len() * int(t.Key().Size()+t.Elem().Size())
		return copied
	case reflect.Interface:
		return c.copyValue(v.Elem())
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

// copyValue copies a value that cannot be set in place.
func (c *copier) copyValue(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	c.deepen(copied)
	return copied
}

// settable returns a field in a form that can be set, even if it is unexported.
func settable(field reflect.Value) reflect.Value {
	return reflect.NewAt(field.Type(), unsafe.Pointer(field.UnsafeAddr())).Elem()
}
