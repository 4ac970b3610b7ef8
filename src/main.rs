fn main() -> std::process::ExitCode {
    deckplan::cli::run(deckplan::ui::run)
}
