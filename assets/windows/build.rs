//! Gives the Windows programs their icon and version, and with MinGW, their C++ runtime.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=assets/windows");
    if env::var("CARGO_CFG_TARGET_OS")? != "windows" {
        return Ok(());
    }
    winresource::WindowsResource::new().set_icon("assets/windows/icon.ico").compile()?;
    if env::var("CARGO_CFG_TARGET_ENV")? == "gnu" {
        // Clipper asks for libstdc++ as a DLL. The linker takes the first that it finds, so it is shown the static one.
        let linker = env::var("RUSTC_LINKER").unwrap_or("gcc".into());
        let found = Command::new(linker).arg("-print-file-name=libstdc++.a").output()?.stdout;
        let folder = env::var("OUT_DIR")?;
        fs::copy(String::from_utf8(found)?.trim(), Path::new(&folder).join("libstdc++.a"))?;
        println!("cargo::rustc-link-search=native={folder}");
    }
    Ok(())
}
