// plugins/internal/sandbox/runtime.go has the same figures, and explains them.
export const maxAllocatedBytes = 32 << 20;
export const maxOutputBytes = 4 << 20;
export const maxLogBytes = 256 << 10;
export const maxVarBytes = 1 << 20;
export const minChargedBytes = 64;
export const hostCallFuel = 200;
export const sliceFuel = 4 << 20;
export const maxInstances = 4;
