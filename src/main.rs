fn main() -> std::process::ExitCode {
    kosumi::run()
}
