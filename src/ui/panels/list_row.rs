use egui::text::{LayoutJob, TextWrapping};
use egui::{Color32, FontId, Rect, Response, Role, Sense, Ui, WidgetInfo, pos2, vec2};

use crate::wording::one_line;

/// A line of a long list: one widget, painted directly, since a layout for each cell would cost most of a frame.
pub(in crate::ui) struct ListRow<'a> {
    ui: &'a Ui,
    pub rect: Rect,
    pub response: Response,
}

impl<'a> ListRow<'a> {
    /// `name` is what a screen reader says.
    pub fn new(ui: &'a mut Ui, height: f32, is_current: bool, sense: Sense, name: impl Fn() -> String) -> Self {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), sense);
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_current, name()));
        if is_current {
            ui.painter().rect_filled(rect, 4, ui.visuals().selection.bg_fill);
        } else if response.hovered() || response.has_focus() {
            ui.painter().rect_filled(rect, 4, ui.visuals().widgets.inactive.bg_fill);
        }
        Self { ui, rect, response }
    }

    /// Text from `left` to `right`, both from the row's left end, cut short if it does not fit.
    pub fn text(&self, (left, right): (f32, f32), middle: f32, text: &str, size: f32, colour: Color32) {
        let mut job = LayoutJob::simple_singleline(one_line(text), FontId::proportional(size), colour);
        job.wrap = TextWrapping::truncate_at_width((right - left).max(1.0));
        let galley = self.ui.painter().layout_job(job);
        self.ui.painter().galley(self.rect.min + vec2(left, middle - galley.size().y / 2.0), galley, colour);
    }

    /// Text that ends at `right`. Gives where it starts.
    pub fn figure(&self, right: f32, middle: f32, text: &str, size: f32, colour: Color32) -> f32 {
        let at = pos2(self.rect.left() + right, self.rect.top() + middle);
        self.ui.painter().text(at, egui::Align2::RIGHT_CENTER, text, FontId::proportional(size), colour).left()
            - self.rect.left()
    }

    pub fn block(&self, (left, right): (f32, f32), middle: f32, height: f32, colour: Color32) {
        let rect = Rect::from_min_size(self.rect.min + vec2(left, middle - height / 2.0), vec2(right - left, height));
        self.ui.painter().rect_filled(rect, 2, colour);
    }
}

/// A scrolling list that lays out only the rows in view.
pub(in crate::ui) fn list(
    ui: &mut Ui,
    id: &str,
    height: f32,
    count: usize,
    scroll_to: Option<usize>,
    mut row: impl FnMut(&mut Ui, usize),
) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut area = egui::ScrollArea::vertical().id_salt(id).auto_shrink(false).min_scrolled_height(0.0);
    if let Some(index) = scroll_to {
        area = area.vertical_scroll_offset((index as f32 * height - (ui.available_height() - height) / 2.0).max(0.0));
    }
    area.show_rows(ui, height, count, |ui, rows| rows.for_each(|index| row(ui, index)));
}
