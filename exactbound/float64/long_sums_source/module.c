/* exactbound.float64._long_sums: checks the buffers, and runs the sums without the GIL. */

#include <Python.h>

#include "sums.h"

enum { MAX_PAIRS = 8, MAX_LIMBS = 1 << 12 };

/* The buffers that one call holds. Its columns all have `size` elements. */
typedef struct {
    Py_buffer views[2 * MAX_PAIRS + 2];
    int count;
    Py_ssize_t size;
} buffers;

static bool refuse(const char *message) {
    PyErr_SetString(PyExc_ValueError, message);
    return false;
}

static Py_buffer *hold(buffers *held, PyObject *object, int flags) {
    Py_buffer *view = &held->views[held->count];
    if (PyObject_GetBuffer(object, view, flags | PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) < 0) {
        return NULL;
    }
    held->count++;
    return view;
}

static PyObject *finish(buffers *held, bool succeeded) {
    while (held->count > 0) {
        PyBuffer_Release(&held->views[--held->count]);
    }
    return succeeded ? Py_NewRef(Py_None) : NULL;
}

static bool has_format(const Py_buffer *view, const char *letters, Py_ssize_t itemsize) {
    return view->itemsize == itemsize && view->format != NULL && strlen(view->format) == 1 &&
           strchr(letters, view->format[0]) != NULL;
}

static bool read_column(buffers *held, PyObject *object, column *values) {
    *values = (column){ONES, NULL};
    if (object == Py_None) {
        return true;
    }
    Py_buffer *view = hold(held, object, 0);
    if (view == NULL) {
        return false;
    }
    if (has_format(view, "f", 4)) {
        values->kind = FLOAT32;
    } else if (has_format(view, "d", 8)) {
        values->kind = FLOAT64;
    } else if (has_format(view, "lq", 8)) {
        values->kind = INT64;
    } else if (has_format(view, "LQ", 8)) {
        values->kind = UINT64;
    } else {
        return refuse("a column must hold native float32, float64, int64 or uint64");
    }
    values->bytes = view->buf;
    return view->len / view->itemsize == held->size || refuse("a column has the wrong size");
}

static bool read_table(buffers *held, PyObject *object, size_t rows, Py_ssize_t limbs, size_t extra, limb **table) {
    if (limbs < 1 || limbs > MAX_LIMBS || held->size < 0) {
        return refuse("the number of limbs or the size is out of range");
    }
    Py_buffer *view = hold(held, object, PyBUF_WRITABLE);
    if (view == NULL) {
        return false;
    }
    *table = view->buf;
    bool is_aligned = (uintptr_t)view->buf % _Alignof(limb) == 0;
    bool fits = has_format(view, "LQ", 8) && (size_t)view->len == rows * ((size_t)limbs + extra) * sizeof(limb);
    return (is_aligned && fits) || refuse("the table has the wrong type or size");
}

static PyObject *python_add_products(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *table_object, *factor_objects, *divisor_object;
    Py_ssize_t limbs;
    buffers held = {.count = 0};
    if (!PyArg_ParseTuple(arguments, "OO!Onn", &table_object, &PyTuple_Type, &factor_objects, &divisor_object,
                          &held.size, &limbs)) {
        return NULL;
    }
    size_t factor_count = (size_t)PyTuple_Size(factor_objects), pair_count = factor_count / 2;
    if (factor_count % 2 != 0 || pair_count > MAX_PAIRS) {
        return finish(&held, refuse("the factors must make at most 8 pairs"));
    }
    limb *tables;
    column factors[2 * MAX_PAIRS], divisors;
    if (!read_table(&held, table_object, pair_count * PRODUCT_ROWS, limbs, 3, &tables) ||
        !read_column(&held, divisor_object, &divisors)) {
        return finish(&held, false);
    }
    for (size_t i = 0; i < factor_count; i++) {
        if (!read_column(&held, PyTuple_GetItem(factor_objects, (Py_ssize_t)i), &factors[i])) {
            return finish(&held, false);
        }
    }
    limb *reciprocals = PyMem_Malloc(BLOCK * (size_t)limbs * sizeof(limb));
    if (reciprocals == NULL) {
        PyErr_NoMemory();
        return finish(&held, false);
    }
    bool is_valid;
    Py_BEGIN_ALLOW_THREADS
    if (limbs == USUAL_LIMBS) {
        is_valid = add_products(tables, factors, pair_count, divisors, (size_t)held.size, reciprocals, USUAL_LIMBS);
    } else {
        is_valid = add_products(tables, factors, pair_count, divisors, (size_t)held.size, reciprocals, (size_t)limbs);
    }
    Py_END_ALLOW_THREADS
    PyMem_Free(reciprocals);
    return finish(&held, is_valid || refuse("a divisor must be above 0"));
}

static PyObject *python_multiply_powers(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *table_object, *weight_object, *value_object;
    Py_ssize_t limbs;
    buffers held = {.count = 0};
    if (!PyArg_ParseTuple(arguments, "OOOnn", &table_object, &weight_object, &value_object, &held.size, &limbs)) {
        return NULL;
    }
    limb *table;
    column weights, values;
    if (!read_table(&held, table_object, POWER_ROWS, limbs, 1, &table) ||
        !read_column(&held, weight_object, &weights) || !read_column(&held, value_object, &values)) {
        return finish(&held, false);
    }
    bool is_valid;
    Py_BEGIN_ALLOW_THREADS
    if (limbs == USUAL_LIMBS) {
        is_valid = multiply_powers(table, weights, values, (size_t)held.size, USUAL_LIMBS);
    } else {
        is_valid = multiply_powers(table, weights, values, (size_t)held.size, (size_t)limbs);
    }
    Py_END_ALLOW_THREADS
    return finish(&held, is_valid || refuse("a weight must be 0, or else it and its value must be above 0"));
}

static PyMethodDef methods[] = {
    {"add_products", python_add_products, METH_VARARGS, "add_products(tables, factors, divisors, size, limbs)"},
    {"multiply_powers", python_multiply_powers, METH_VARARGS, "multiply_powers(table, weights, values, size, limbs)"},
    {NULL, NULL, 0, NULL},
};

static struct PyModuleDef definition = {
    .m_base = PyModuleDef_HEAD_INIT,
    .m_name = "_long_sums",
    .m_doc = "Long sums of products and of logarithms, in integer arithmetic.",
    .m_methods = methods,
};

PyMODINIT_FUNC PyInit__long_sums(void) {
    PyObject *module = PyModule_Create(&definition);
    if (module != NULL &&
        (PyModule_AddIntMacro(module, PRODUCT_ROWS) < 0 || PyModule_AddIntMacro(module, LEAST_PRODUCT_EXPONENT) < 0 ||
         PyModule_AddIntMacro(module, POWER_ROWS) < 0 || PyModule_AddIntMacro(module, LEAST_PLACE) < 0)) {
        Py_CLEAR(module);
    }
    return module;
}
