//! A scene as SVG. Its cells are an embedded image, since they may be millions.

use std::io::{Result, Write};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::colour::{self, Colour};
use super::png;
use super::scene::{self, LINE, Mark, Scene};

/// How far the feet of letters are above the bottom of their line.
const DESCENT: usize = 4;

pub(super) fn write(out: &mut impl Write, scene: &Scene) -> Result<()> {
    let (width, height, paper) = (scene.width, scene.height, hex(colour::PAPER));
    let size = format!(r#"width="{width}" height="{height}""#);
    write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" {size} "#)?;
    writeln!(out, r#"viewBox="0 0 {width} {height}" font-family="monospace" font-size="12">"#)?;
    writeln!(out, r#"<rect {size} fill="{paper}"/>"#)?;
    for ((x, y), mark) in &scene.marks {
        match mark {
            Mark::Block(colour, (width, height)) => {
                let size = format!(r#"width="{width}" height="{height}""#);
                writeln!(out, r#"<rect x="{x}" y="{y}" {size} fill="{}"/>"#, hex(*colour))?;
            }
            Mark::Text(colour, text) => {
                let (y, fill, width) = (y + LINE - DESCENT, hex(*colour), scene::width(text));
                write!(out, r#"<text x="{x}" y="{y}" fill="{fill}" textLength="{width}">"#)?;
                writeln!(out, "{}</text>", escaped(text))?;
            }
            Mark::Image(image, (across, down)) => {
                let (width, height) = (image.width * across, image.height() * down);
                let mut bytes = Vec::new();
                png::write(&mut bytes, image, "")?;
                write!(out, r#"<image x="{x}" y="{y}" width="{width}" height="{height}" "#)?;
                write!(out, r#"preserveAspectRatio="none" image-rendering="optimizeSpeed" "#)?;
                write!(out, r#"style="image-rendering:pixelated" "#)?;
                writeln!(
                    out,
                    r#"href="data:image/png;base64,{}"/>"#,
                    BASE64_STANDARD.encode(bytes)
                )?;
            }
        }
    }
    writeln!(out, "</svg>")
}

fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// XML has no way to hold a control character, or the last two code points of a plane.
fn escaped(text: &str) -> String {
    let text = text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
