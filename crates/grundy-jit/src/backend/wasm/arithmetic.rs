//! The operations on values. Each leaves its result on WebAssembly's stack.

use wasm_encoder::{BlockType, ValType};

use super::lower::Lowering;
use crate::ir::{Binary, Condition, Inst, Unary, Value};

const LOW_HALF: i64 = u32::MAX as i64;

impl Lowering<'_> {
    /// Leaves 32 bits, as branches take.
    pub(super) fn test(&mut self, value: Value) {
        let Inst::Compare(condition, a, b) = *self.function.inst(value) else {
            self.value(value).i64_const(0).i64_ne();
            return;
        };
        let mut code = match condition {
            Condition::FloatEq | Condition::FloatLt | Condition::FloatLe => {
                self.float(a);
                self.float(b)
            }
            _ => self.values(&[a, b]),
        };
        match condition {
            Condition::Eq => code.i64_eq(),
            Condition::Ne => code.i64_ne(),
            Condition::Lt => code.i64_lt_s(),
            Condition::Le => code.i64_le_s(),
            Condition::Below => code.i64_lt_u(),
            Condition::BelowOrEq => code.i64_le_u(),
            Condition::FloatEq => code.f64_eq(),
            Condition::FloatLt => code.f64_lt(),
            Condition::FloatLe => code.f64_le(),
        };
    }

    pub(super) fn unary(&mut self, op: Unary, a: Value) {
        let mut code = self.value(a);
        match op {
            Unary::LeadingZeros => code.i64_clz(),
            Unary::TrailingZeros => code.i64_ctz(),
            Unary::CountOnes => code.i64_popcnt(),
            Unary::IntToFloat => code.f64_convert_i64_s().i64_reinterpret_f64(),
            Unary::FloatToInt => code.f64_reinterpret_i64().i64_trunc_sat_f64_s(),
            Unary::Sqrt => code.f64_reinterpret_i64().f64_sqrt().i64_reinterpret_f64(),
            Unary::Floor => code.f64_reinterpret_i64().f64_floor().i64_reinterpret_f64(),
            Unary::Ceil => code.f64_reinterpret_i64().f64_ceil().i64_reinterpret_f64(),
            Unary::RoundToEven => code.f64_reinterpret_i64().f64_nearest().i64_reinterpret_f64(),
        };
    }

    pub(super) fn binary(&mut self, op: Binary, a: Value, b: Value) {
        let mut code = match op {
            Binary::MulHigh => return self.high_product(a, b),
            Binary::MulOverflows => return self.product_overflows(a, b),
            Binary::Min | Binary::Max => self.values(&[a, b, a, b]),
            Binary::Div32 => {
                self.value(a).i32_wrap_i64();
                self.value(b)
            }
            Binary::FloatAdd | Binary::FloatSub | Binary::FloatMul | Binary::FloatDiv => {
                self.float(a);
                self.float(b)
            }
            _ => self.values(&[a, b]),
        };
        match op {
            Binary::Add => code.i64_add(),
            Binary::Sub => code.i64_sub(),
            Binary::Mul => code.i64_mul(),
            Binary::MulHigh | Binary::MulOverflows => unreachable!("they take several steps"),
            Binary::Div => code.i64_div_u(),
            Binary::Div32 => code.i32_wrap_i64().i32_div_u().i64_extend_i32_u(),
            Binary::And => code.i64_and(),
            Binary::Or => code.i64_or(),
            Binary::Xor => code.i64_xor(),
            Binary::Shl => code.i64_shl(),
            Binary::Sar => code.i64_shr_s(),
            Binary::Shr => code.i64_shr_u(),
            Binary::Min => code.i64_lt_s().select(),
            Binary::Max => code.i64_gt_s().select(),
            Binary::FloatAdd => code.f64_add().i64_reinterpret_f64(),
            Binary::FloatSub => code.f64_sub().i64_reinterpret_f64(),
            Binary::FloatMul => code.f64_mul().i64_reinterpret_f64(),
            Binary::FloatDiv => code.f64_div().i64_reinterpret_f64(),
        };
    }

    /// Long multiplication with digits of 32 bits, in which no sum can wrap.
    fn high_product(&mut self, a: Value, b: Value) {
        let middle = self.scratch;
        self.digit_product((a, false), (b, false));
        self.code().i64_const(32).i64_shr_u();
        self.digit_product((a, true), (b, false));
        self.code().i64_add().local_tee(middle).i64_const(LOW_HALF).i64_and();
        self.digit_product((a, false), (b, true));
        self.code().i64_add().i64_const(32).i64_shr_u();
        self.code().local_get(middle).i64_const(32).i64_shr_u().i64_add();
        self.digit_product((a, true), (b, true));
        self.code().i64_add();
    }

    /// Each factor is the high digit of its value, or else the low.
    fn digit_product(&mut self, first: (Value, bool), second: (Value, bool)) {
        for (value, is_high) in [first, second] {
            let mut code = self.value(value);
            if is_high {
                code.i64_const(32).i64_shr_u()
            } else {
                code.i64_const(LOW_HALF).i64_and()
            };
        }
        self.code().i64_mul();
    }

    /// A product fits if its signed high half is the sign of its low one. Most factors have under
    /// 32 bits, and need no more of a look.
    fn product_overflows(&mut self, a: Value, b: Value) {
        self.value(a).i64_const(1 << 31).i64_add();
        self.value(b).i64_const(1 << 31).i64_add().i64_or().i64_const(LOW_HALF).i64_gt_u();
        self.code().if_(BlockType::Result(ValType::I64));
        self.high_product(a, b);
        for (signed, other) in [(a, b), (b, a)] {
            self.value(signed).i64_const(63).i64_shr_s();
            self.value(other).i64_and().i64_sub();
        }
        self.values(&[a, b]).i64_mul().i64_const(63).i64_shr_s().i64_ne().i64_extend_i32_u();
        self.code().else_().i64_const(0).end();
    }
}
