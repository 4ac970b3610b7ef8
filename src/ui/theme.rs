use egui::{Color32, Context, CornerRadius, FontId, Stroke, TextStyle, Theme, Ui, vec2};

/// The canvas's colours. Red is for findings alone.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Palette {
    pub sea: Color32,
    pub plating: Color32,
    pub edge: Color32,
    pub structure: Color32,
    pub faint: Color32,
    pub text: Color32,
    pub quiet: Color32,
    pub paper: Color32,
    pub accent: Color32,
    pub guide: Color32,
    pub finding: Color32,
    pub caution: Color32,
    pub good: Color32,
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

const LIGHT: Palette = Palette {
    sea: rgb(0xdfe6ed),
    plating: rgb(0xfcfdfe),
    edge: rgb(0x3c4856),
    structure: rgb(0x5a6675),
    faint: rgb(0xc9d1da),
    text: rgb(0x141a22),
    quiet: rgb(0x525d6b),
    paper: rgb(0xf6f8fa),
    accent: rgb(0x0b57c4),
    guide: rgb(0x7a35c9),
    finding: rgb(0xd0142c),
    caution: rgb(0x8a5600),
    good: rgb(0x116b4c),
};

const DARK: Palette = Palette {
    sea: rgb(0x11161d),
    plating: rgb(0x28313c),
    edge: rgb(0xa4b1c0),
    structure: rgb(0x7d8a9a),
    faint: rgb(0x404b59),
    text: rgb(0xe8edf3),
    quiet: rgb(0xa3aebb),
    paper: rgb(0x1b222b),
    accent: rgb(0x8cc4ff),
    guide: rgb(0xd2a6ff),
    finding: rgb(0xff5263),
    caution: rgb(0xf0c060),
    good: rgb(0x62d2a6),
};

pub(super) fn palette(ui: &Ui) -> Palette {
    if ui.visuals().dark_mode { DARK } else { LIGHT }
}

pub(super) fn colour([red, green, blue]: [u8; 3]) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub(super) fn install(ctx: &Context) {
    let light = [0xffffff, 0xe3e8ee, 0xd3dbe4, 0xc9dffb].map(rgb);
    let dark = [0x11161d, 0x2d3743, 0x3b4756, 0x24507f].map(rgb);
    for (theme, palette, [field, button, hovered, selected]) in
        [(Theme::Light, LIGHT, light), (Theme::Dark, DARK, dark)]
    {
        ctx.style_mut_of(theme, |style| {
            for (text, size) in [
                (TextStyle::Body, 13.5),
                (TextStyle::Button, 13.5),
                (TextStyle::Small, 11.5),
                (TextStyle::Heading, 19.0),
            ] {
                style.text_styles.insert(text, FontId::proportional(size));
            }
            style.spacing.item_spacing = vec2(7.0, 5.0);
            style.spacing.button_padding = vec2(8.0, 3.0);
            style.spacing.interact_size.y = 22.0;
            style.interaction.selectable_labels = false;

            let visuals = &mut style.visuals;
            (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (palette.paper, palette.paper, field);
            (visuals.weak_text_color, visuals.faint_bg_color) = (Some(palette.quiet), button.gamma_multiply(0.4));
            (visuals.warn_fg_color, visuals.error_fg_color) = (palette.caution, palette.caution);
            (visuals.selection.bg_fill, visuals.selection.stroke) = (selected, Stroke::new(1.0, palette.text));
            // A blinking cursor would keep an idle window busy.
            visuals.text_cursor.blink = false;
            visuals.window_stroke.color = palette.faint;
            let widgets = &mut visuals.widgets;
            widgets.noninteractive.bg_stroke.color = palette.faint;
            widgets.inactive.bg_stroke = Stroke::new(1.0, palette.faint);
            for (state, fill) in [
                (&mut widgets.noninteractive, palette.paper),
                (&mut widgets.inactive, button),
                (&mut widgets.hovered, hovered),
                (&mut widgets.active, hovered),
                (&mut widgets.open, hovered),
            ] {
                (state.bg_fill, state.weak_bg_fill, state.fg_stroke.color) = (fill, fill, palette.text);
                state.corner_radius = CornerRadius::same(4);
            }
        });
    }
}
