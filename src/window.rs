//! Opens the window, on the file that is named, if any. On Windows it has no console.

#![windows_subsystem = "windows"]

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    let opened = deckplan::ui::run(std::env::args_os().nth(1).map(Into::into));
    let Err(error) = opened else { return std::process::ExitCode::SUCCESS };
    deckplan::ui::show_failure(&error);
    std::process::ExitCode::FAILURE
}
