use std::path::PathBuf;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    deckplan::cli::run(open_window)
}

fn open_window(file: Option<PathBuf>) -> eframe::Result {
    let has_no_console = close_own_console();
    deckplan::ui::run(file).inspect_err(|error| {
        if has_no_console {
            deckplan::ui::show_failure(error);
        }
    })
}

/// A double-click gives a program a console that nothing else uses. Says whether there was such a one.
#[cfg(windows)]
fn close_own_console() -> bool {
    use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};

    let mut users = [0; 2];
    // SAFETY: the list has the room that is stated, and nothing is writing to the console.
    unsafe { GetConsoleProcessList(users.as_mut_ptr(), 2) == 1 && FreeConsole() != 0 }
}

#[cfg(not(windows))]
fn close_own_console() -> bool {
    false
}
