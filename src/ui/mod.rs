//! The window, and the only user of egui.

mod app;
mod background;
mod cached;
mod canvas;
mod commands;
mod dialogs;
mod dispatch;
mod files;
mod form;
mod icons;
mod imports;
mod jobs;
mod keys;
mod panels;
mod picker;
mod rearranging;
mod recovery;
mod revisions;
mod start;
mod theme;

use std::path::PathBuf;

pub use app::App;
pub use commands::{Command, Pane};

const NAME: &str = "deckplan";

/// Opens the window, on a file if one is named, and returns when it is closed.
pub fn run(file: Option<PathBuf>) -> eframe::Result {
    picker::watch_for_failures();
    let icon = rasterise(include_str!("../../assets/icon.svg"));
    let rgba = icon.pixels().iter().flat_map(|pixel| pixel.to_srgba_unmultiplied()).collect();
    let viewport = egui::ViewportBuilder::default()
        .with_app_id(NAME)
        .with_icon(egui::IconData { rgba, width: icon.width() as u32, height: icon.height() as u32 })
        .with_inner_size([1440.0, 880.0])
        .with_min_inner_size([960.0, 600.0]);
    let file = &file;
    let create = |context: &eframe::CreationContext| {
        let data = eframe::storage_dir(NAME).unwrap_or_else(|| std::env::temp_dir().join(NAME));
        let mut app = App::new(&context.egui_ctx, data.join("recovery"));
        app.settings =
            context.storage.and_then(|storage| eframe::get_value(storage, eframe::APP_KEY)).unwrap_or_default();
        file.iter().for_each(|path| app.open(path.clone()));
        Ok(Box::new(app) as Box<dyn eframe::App>)
    };
    let with = |renderer| {
        let options = eframe::NativeOptions {
            viewport: viewport.clone(),
            renderer,
            event_loop_builder: own_quit_key(),
            ..Default::default()
        };
        eframe::run_native(NAME, options, Box::new(create))
    };
    match with(eframe::Renderer::Glow) {
        #[cfg(windows)]
        Err(_) => with(eframe::Renderer::Wgpu),
        opened => opened,
    }
}

/// The menu that macOS gives a program takes Cmd+Q, and quits without asking about unsaved work.
#[cfg(target_os = "macos")]
fn own_quit_key() -> Option<eframe::EventLoopBuilderHook> {
    use winit::platform::macos::EventLoopBuilderExtMacOS;
    Some(Box::new(|builder| _ = builder.with_default_menu(false)))
}

#[cfg(not(target_os = "macos"))]
fn own_quit_key() -> Option<eframe::EventLoopBuilderHook> {
    None
}

/// For when there is no console to say it on.
pub fn show_failure(error: &eframe::Error) {
    let text = format!(
        "The window could not be opened: {error}\n\nUpdating the graphics driver may help. The command line works without one."
    );
    rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title(NAME).set_description(text).show();
}

/// For the built-in pictures, which tests open.
fn rasterise(svg: &str) -> egui::ColorImage {
    let tree = resvg::usvg::Tree::from_str(svg, &Default::default()).expect("a valid built-in picture");
    let size = tree.size().to_int_size();
    let mut pixels = resvg::tiny_skia::Pixmap::new(size.width(), size.height()).expect("a picture has a size");
    resvg::render(&tree, Default::default(), &mut pixels.as_mut());
    egui::ColorImage::from_rgba_premultiplied([size.width() as usize, size.height() as usize], pixels.data())
}
