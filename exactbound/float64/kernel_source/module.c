/* The Python module: runs a kernel function over buffers, without the GIL, in the default floating-point mode. */
#include <Python.h>
#include <fenv.h>

#include "variant.h"

/* A ball stands in a buffer as a row of four doubles: hi, lo, rad and twos. */
enum { BALL_WIDTH = 4 };

/* Doubles or balls, a stride apart. A single one stands for every element. */
typedef struct {
    Py_buffer view;
    Py_ssize_t stride;
    bool holds_balls;
} Column;

static bool has_fma(void) {
#if defined(__x86_64__)
    return __builtin_cpu_supports("fma");
#elif defined(FP_FAST_FMA) || defined(__aarch64__)
    return true;
#else
    return false;
#endif
}

/* Other libraries change the rounding mode, flush underflows to zero or unmask traps. Each call undoes that. */
static bool enter_default_mode(fenv_t *callers, const Variant *variant) {
    fegetenv(callers);
    fesetenv(FE_DFL_ENV);
    return variant->is_arithmetic_sound();
}

/* Holds the GIL, so the tables are filled once. */
static const Variant *prepared(int fused) {
    static bool is_filled[2];
    if (fused && !has_fma()) {
        PyErr_SetString(PyExc_ValueError, "this processor has no fused multiply-add");
        return NULL;
    }
    const Variant *variant = fused ? &WITH_FMA : &PORTABLE;
    if (!is_filled[fused]) {
        fenv_t callers;
        if (enter_default_mode(&callers, variant)) {
            variant->fill_tables();
            is_filled[fused] = true;
        }
        fesetenv(&callers);
    }
    if (is_filled[fused]) return variant;
    PyErr_SetString(PyExc_FloatingPointError, "the compiler or the processor does not round as the kernel needs");
    return NULL;
}

static bool is_native_double(const char *format) {
    if (!format) return false;
    if (*format == '@' || *format == '=' || *format == (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<')) format++;
    return strcmp(format, "d") == 0;
}

/* `length` is the number of elements wanted, or −1 for a result, which sets that number. */
static bool open_column(PyObject *buffer, Py_ssize_t length, Column *column) {
    Py_buffer *view = &column->view;
    if (PyObject_GetBuffer(buffer, view, length < 0 ? PyBUF_RECORDS : PyBUF_RECORDS_RO) < 0) return false;
    bool has_layout = is_native_double(view->format) && view->shape && view->strides;
    column->holds_balls = has_layout && view->ndim == 2 && view->shape[1] == BALL_WIDTH &&
                          view->strides[1] == (Py_ssize_t)sizeof(double);
    if (has_layout && (view->ndim == 1 || column->holds_balls)) {
        column->stride = view->shape[0] == 1 ? 0 : view->strides[0];
        if (length < 0 || view->shape[0] == length || view->shape[0] == 1) return true;
    }
    PyBuffer_Release(view);
    PyErr_SetString(PyExc_ValueError, "a column must hold native doubles or rows of four, as many as the result or one");
    return false;
}

static Scaled element(const Column *column, Py_ssize_t place) {
    const char *start = (const char *)column->view.buf + place * column->stride;
    Scaled x = {{0, 0, 0}, 0};
    if (column->holds_balls) memcpy(&x, start, sizeof x);
    else memcpy(&x.ball.hi, start, sizeof(double));
    return x;
}

static char *slot(const Column *column, Py_ssize_t place) { return (char *)column->view.buf + place * column->stride; }

static Scaled value_at(const Function *function, const Scaled *operands, bool is_sound) {
    Ball balls[MOST_OPERANDS];
    bool is_usable = is_sound;
    for (int i = 0; i < function->operands; i++) {
        is_usable = is_usable && operands[i].twos == 0 && operands[i].ball.rad >= 0;
        balls[i] = operands[i].ball;
    }
    return is_usable ? function->enclose(balls) : (Scaled){{NAN, NAN, NAN}, 0};
}

static void enclose_each(const Variant *variant, const Function *function, const Column *out, const Column *columns) {
    fenv_t callers;
    bool is_sound = enter_default_mode(&callers, variant);
    for (Py_ssize_t place = 0; place < out->view.shape[0]; place++) {
        Scaled operands[MOST_OPERANDS];
        for (int i = 0; i < function->operands; i++) operands[i] = element(&columns[i], place);
        Scaled result = value_at(function, operands, is_sound);
        memcpy(slot(out, place), &result, sizeof result);
    }
    fesetenv(&callers);
}

static void round_each(const Variant *variant, Rounding rounding, const Column *out, const Column *balls) {
    fenv_t callers;
    bool is_sound = enter_default_mode(&callers, variant);
    for (Py_ssize_t place = 0; place < out->view.shape[0]; place++) {
        double result = is_sound ? variant->rounded(element(balls, place), rounding) : NAN;
        memcpy(slot(out, place), &result, sizeof result);
    }
    fesetenv(&callers);
}

static PyObject *refused(const char *reason) {
    PyErr_SetString(PyExc_ValueError, reason);
    return NULL;
}

static const Function *function_named(const Variant *variant, const char *name, PyObject *operands) {
    const Function *function = variant->functions;
    while (function->name && strcmp(function->name, name) != 0) function++;
    if (function->name && PyTuple_Size(operands) == function->operands) return function;
    refused("the kernel has no function of this name and number of operands");
    return NULL;
}

static PyObject *enclose_one(PyObject *Py_UNUSED(module), PyObject *arguments) {
    int fused;
    const char *name;
    PyObject *balls;
    if (!PyArg_ParseTuple(arguments, "psO!", &fused, &name, &PyTuple_Type, &balls)) return NULL;
    const Variant *variant = prepared(fused);
    const Function *function = variant ? function_named(variant, name, balls) : NULL;
    if (!function) return NULL;
    Scaled operands[MOST_OPERANDS];
    for (int i = 0; i < function->operands; i++) {
        Scaled *x = &operands[i];
        if (!PyArg_Parse(PyTuple_GetItem(balls, i), "(dddd)", &x->ball.hi, &x->ball.lo, &x->ball.rad, &x->twos)) {
            return NULL;
        }
    }
    fenv_t callers;
    Scaled result = value_at(function, operands, enter_default_mode(&callers, variant));
    fesetenv(&callers);
    return Py_BuildValue("dddd", result.ball.hi, result.ball.lo, result.ball.rad, result.twos);
}

static PyObject *enclose(PyObject *Py_UNUSED(module), PyObject *arguments) {
    int fused;
    const char *name;
    PyObject *result, *operands;
    if (!PyArg_ParseTuple(arguments, "psOO!", &fused, &name, &result, &PyTuple_Type, &operands)) return NULL;
    const Variant *variant = prepared(fused);
    const Function *function = variant ? function_named(variant, name, operands) : NULL;
    if (!function) return NULL;
    Column out, columns[MOST_OPERANDS];
    if (!open_column(result, -1, &out)) return NULL;
    int opened = 0;
    while (opened < function->operands &&
           open_column(PyTuple_GetItem(operands, opened), out.view.shape[0], &columns[opened])) {
        opened++;
    }
    bool is_open = opened == function->operands;
    if (is_open && out.holds_balls) {
        Py_BEGIN_ALLOW_THREADS
        enclose_each(variant, function, &out, columns);
        Py_END_ALLOW_THREADS
    }
    while (opened) PyBuffer_Release(&columns[--opened].view);
    PyBuffer_Release(&out.view);
    if (!is_open) return NULL;
    return out.holds_balls ? Py_NewRef(Py_None) : refused("the result must hold rows of four doubles");
}

static PyObject *round_balls(PyObject *Py_UNUSED(module), PyObject *arguments) {
    int fused, rounding;
    PyObject *result, *source;
    if (!PyArg_ParseTuple(arguments, "piOO", &fused, &rounding, &result, &source)) return NULL;
    const Variant *variant = prepared(fused);
    if (!variant) return NULL;
    if (rounding < NEAREST || rounding > UP) return refused("there is no such rounding");
    Column out, balls;
    if (!open_column(result, -1, &out)) return NULL;
    bool is_open = open_column(source, out.view.shape[0], &balls);
    if (is_open && !out.holds_balls) {
        Py_BEGIN_ALLOW_THREADS
        round_each(variant, (Rounding)rounding, &out, &balls);
        Py_END_ALLOW_THREADS
    }
    if (is_open) PyBuffer_Release(&balls.view);
    PyBuffer_Release(&out.view);
    if (!is_open) return NULL;
    return out.holds_balls ? refused("the result must hold doubles") : Py_NewRef(Py_None);
}

static int initialise(PyObject *module) {
    return PyModule_AddObjectRef(module, "has_fma", has_fma() ? Py_True : Py_False);
}

static PyMethodDef METHODS[] = {
    {"enclose", enclose, METH_VARARGS, "enclose(fused, name, result, operands): fills the result with balls."},
    {"enclose_one", enclose_one, METH_VARARGS, "enclose_one(fused, name, operands): one ball, from tuples."},
    {"round_balls", round_balls, METH_VARARGS, "round_balls(fused, rounding, result, balls): floats, or NaN."},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef_Slot SLOTS[] = {{Py_mod_exec, (void *)initialise}, {0, NULL}};

static PyModuleDef MODULE = {PyModuleDef_HEAD_INIT, .m_name = "_kernel", .m_methods = METHODS, .m_slots = SLOTS};

PyMODINIT_FUNC PyInit__kernel(void) { return PyModuleDef_Init(&MODULE); }
