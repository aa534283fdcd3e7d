//! The calls to the host. Natively there is none.

#[cfg(target_arch = "wasm32")]
mod calls {
    use extism_pdk::{config, extism, LogLevel, Memory};

    /// Adds a line to the report's log.
    pub fn log(message: &str) {
        if let Ok(block) = Memory::from_bytes(message) {
            block.log(LogLevel::Info);
        }
    }

    pub fn param(name: &str) -> Option<String> {
        config::get(name).ok().flatten().filter(|value| !value.is_empty())
    }

    fn set_error(message: &str) {
        if let Ok(block) = Memory::from_bytes(message) {
            // SAFETY: the block has just been allocated.
            unsafe { extism::error_set(block.offset()) }
        }
    }

    pub fn respond(hook: impl FnOnce(&[u8]) -> Result<Vec<u8>, String>) -> i32 {
        // Without this, a panic is a trap with no message.
        std::panic::set_hook(Box::new(|panic| set_error(&panic.to_string())));
        let output = hook(&extism_pdk::input_bytes());
        match output.and_then(|bytes| extism_pdk::output(bytes).map_err(|error| error.to_string())) {
            Ok(()) => 0,
            Err(message) => {
                set_error(&message);
                1
            }
        }
    }
}

#[cfg(not(target_arch = "wasm32"))]
mod calls {
    /// Adds a line to the report's log. Natively it prints to standard error.
    pub fn log(message: &str) {
        eprintln!("{message}");
    }

    pub fn param(_name: &str) -> Option<String> {
        None
    }

    pub fn respond(_hook: impl FnOnce(&[u8]) -> Result<Vec<u8>, String>) -> i32 {
        unreachable!("only a WebAssembly host calls a hook")
    }
}

pub use calls::*;
