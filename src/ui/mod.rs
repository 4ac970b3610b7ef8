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
mod imports;
mod jobs;
mod keys;
mod panels;
mod picker;
mod recovery;
mod start;
mod theme;

use std::path::PathBuf;

pub use app::App;
pub use commands::Command;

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
    let create = |context: &eframe::CreationContext| {
        let data = eframe::storage_dir(NAME).unwrap_or_else(|| std::env::temp_dir().join(NAME));
        let mut app = App::new(&context.egui_ctx, data.join("recovery"));
        app.settings =
            context.storage.and_then(|storage| eframe::get_value(storage, eframe::APP_KEY)).unwrap_or_default();
        file.into_iter().for_each(|path| app.open(path));
        Ok(Box::new(app) as Box<dyn eframe::App>)
    };
    eframe::run_native(NAME, eframe::NativeOptions { viewport, ..Default::default() }, Box::new(create))
}

/// For the built-in pictures, which tests open.
fn rasterise(svg: &str) -> egui::ColorImage {
    let tree = resvg::usvg::Tree::from_str(svg, &Default::default()).expect("a valid built-in picture");
    let size = tree.size().to_int_size();
    let mut pixels = resvg::tiny_skia::Pixmap::new(size.width(), size.height()).expect("a picture has a size");
    resvg::render(&tree, Default::default(), &mut pixels.as_mut());
    egui::ColorImage::from_rgba_premultiplied([size.width() as usize, size.height() as usize], pixels.data())
}
