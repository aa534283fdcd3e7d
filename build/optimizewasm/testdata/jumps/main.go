// Command jumps leaves and re-enters functions in each way that Go can, and prints what it finds.
package main

import "runtime"

type block [12]int64

// overlappingLoops has loops that overlap, and is suspended inside them.
func overlappingLoops(n int) (sum int) {
	i := 0
	if n%2 == 1 {
		goto middle
	}
top:
	sum += i
	runtime.Gosched()
middle:
	if i++; i%3 == 0 && i < n {
		goto top
	}
	if sum ^= i << 2; i < n {
		goto middle
	}
	return sum
}

// deep outgrows its stack, which the runtime moves while every frame is suspended.
func deep(n int, b block) block {
	if n == 0 {
		return b
	}
	for i := range b {
		if i == n%len(b) {
			b = deep(n-1, b)
		}
		b[i] += int64(i * n)
	}
	return b
}

func recovered(n int) (result int) {
	for i := range n {
		defer func() {
			if result = result*3 + i; recover() != nil {
				result++
			}
		}()
	}
	return 1 / (n - 5)
}

func main() {
	results := make(chan int)
	go func() {
		defer close(results)
		for n := range 12 {
			results <- overlappingLoops(n) + recovered(n)
			runtime.GC()
		}
	}()
	for result := range results {
		println(result)
	}
	for _, amount := range deep(3000, block{}) {
		println(amount)
	}
}
