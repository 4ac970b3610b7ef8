//! Sheets as PDF and PNG, both by way of SVG.

use krilla::page::PageSettings;
use krilla_svg::{SurfaceExt, SvgSettings};
use rayon::prelude::*;
use resvg::{tiny_skia, usvg};

use super::own::MAKER;
use super::sheet::Sheet;
use super::{ExportError, Output, fonts, svg};
use crate::geometry::Point;
use crate::progress::Progress;

const POINTS_PER_MM: f64 = 72.0 / 25.4;
const PIXELS_PER_MM: f64 = 200.0 / 25.4;
/// Laid out at once, on several threads. A laid-out page is large, so not all are.
const PAGES_AT_ONCE: usize = 8;

fn tree(sheet: &Sheet) -> Result<usvg::Tree, ExportError> {
    let options = usvg::Options { fontdb: fonts::DATABASE.clone(), ..usvg::Options::default() };
    usvg::Tree::from_str(&svg::document(sheet, ""), &options).map_err(ExportError::of("drawing"))
}

pub(super) fn pdf(sheets: &[Sheet], title: &str, progress: &Progress) -> Result<Output, ExportError> {
    let mut document = krilla::Document::new();
    document.set_metadata(krilla::metadata::Metadata::new().title(title.into()).creator(MAKER.into()));
    for (some, done) in sheets.chunks(PAGES_AT_ONCE).zip((0..).step_by(PAGES_AT_ONCE)) {
        progress.report(done, sheets.len())?;
        for (sheet, tree) in some.iter().zip(some.par_iter().map(tree).collect::<Vec<_>>()) {
            let Point { x: width, y: height } = sheet.size * POINTS_PER_MM;
            let size = krilla::geom::Size::from_wh(width as f32, height as f32).expect("paper has a size");
            let mut page = document.start_page_with(PageSettings::new(size));
            let drawn = page.surface().draw_svg(&tree?, size, SvgSettings::default());
            drawn.ok_or("a page could not be drawn").map_err(ExportError::of("PDF"))?;
        }
    }
    let bytes = document.finish().map_err(ExportError::of("PDF"))?;
    Ok(Output { bytes, warning: fonts::missing_letters(sheets.iter().flat_map(Sheet::texts)) })
}

pub(super) fn png(sheet: &Sheet) -> Result<Output, ExportError> {
    Ok(Output { bytes: sheet.png(PIXELS_PER_MM)?, warning: fonts::missing_letters(sheet.texts()) })
}

impl Sheet {
    /// The sheet as a PNG file's bytes.
    pub fn png(&self, pixels_per_mm: f64) -> Result<Vec<u8>, ExportError> {
        let tree = tree(self)?;
        let size = self.size * pixels_per_mm;
        let mut pixels = tiny_skia::Pixmap::new(size.x as u32, size.y as u32).expect("paper has a size");
        let zoom = size.x as f32 / tree.size().width();
        resvg::render(&tree, tiny_skia::Transform::from_scale(zoom, zoom), &mut pixels.as_mut());
        encode_png(&pixels).map_err(ExportError::of("PNG"))
    }
}

/// The paper is opaque, so its pixels are the same premultiplied or not.
fn encode_png(pixels: &tiny_skia::Pixmap) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixels.width(), pixels.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.add_text_chunk("Software".into(), MAKER.into())?;
    encoder.write_header()?.write_image_data(pixels.data())?;
    Ok(bytes)
}
