/* The entry points that allocate memory and describe it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "driver/driver.h"

#include <string.h>

/* From CUpointer_attribute and CUmemorytype.  */
enum
{
  POINTER_CONTEXT = 1,
  POINTER_MEMORY_TYPE = 2,
  POINTER_DEVICE_POINTER = 3,
  POINTER_HOST_POINTER = 4,
  POINTER_BUFFER_ID = 7,
  POINTER_IS_MANAGED = 8,
  POINTER_DEVICE_ORDINAL = 9,
  POINTER_RANGE_START = 11,
  POINTER_RANGE_SIZE = 12,
  TYPE_HOST = 1,
  TYPE_DEVICE = 2,
  NO_ORDINAL = -2
};

static int
create (enum memory_kind kind, void *address, size_t size)
{
  if (!size)
    misuse ("the size is zero");
  struct context *context = current_context ();
  struct allocation *memory = memory_allocate (kind, context->device, size);
  trace ("  %zu bytes", size);
  if (!memory)
    return ERROR_OUT_OF_MEMORY;
  memory->context = context;
  memcpy (address, &memory->address, sizeof memory->address);
  return SUCCESS;
}

static int
destroy (enum memory_kind kind, uint64_t address)
{
  struct allocation *memory = memory_find (address);
  if (!memory || memory->address != address || !memory->context
      || kind
             != (memory->kind == MEMORY_MANAGED ? MEMORY_DEVICE
                                                : memory->kind))
    misuse ("cannot free %s", memory_describe (address));
  context_finish (memory->context);
  memory_free (memory);
  return SUCCESS;
}

API
cuMemAlloc_v2 (uint64_t *address, size_t size)
{
  ENTER (NEED_CONTEXT);
  return create (MEMORY_DEVICE, address, size);
}

API
cuMemAllocManaged (uint64_t *address, size_t size, unsigned flags)
{
  ENTER (NEED_CONTEXT);
  (void)flags;
  return create (MEMORY_MANAGED, address, size);
}

/* A reservation is mapped from its start, in pieces of one size.  */
static struct allocation *last_reservation;

API
cuMemAddressReserve (uint64_t *address, size_t size, size_t alignment,
                     uint64_t wish, uint64_t flags)
{
  ENTER (NEED_CONTEXT);
  (void)alignment, (void)wish, (void)flags;
  int error = create (MEMORY_DEVICE, address, size);
  if (error)
    return error;
  last_reservation = memory_find (*address);
  last_reservation->reserved = size;
  last_reservation->size = 0;
  return SUCCESS;
}

API
cuMemMap (uint64_t address, size_t size, size_t offset, uint64_t handle,
          uint64_t flags)
{
  ENTER (NEED_CONTEXT);
  (void)offset, (void)handle, (void)flags;
  struct allocation *memory = last_reservation;
  if (!memory || address != memory->address + memory->size
      || size > memory->reserved - memory->size
      || (memory->piece && size != memory->piece))
    misuse ("the simulator cannot map %s", memory_describe (address));
  memory->size += memory->piece = size;
  return SUCCESS;
}

API
cuMemFree_v2 (uint64_t address)
{
  ENTER (NEED_CONTEXT);
  return address ? destroy (MEMORY_DEVICE, address) : SUCCESS;
}

API
cuMemHostAlloc (void **address, size_t size, unsigned flags)
{
  ENTER (NEED_CONTEXT);
  (void)flags;
  return create (MEMORY_PINNED, address, size);
}

API
cuMemAllocHost_v2 (void **address, size_t size)
{
  ENTER (NEED_CONTEXT);
  return create (MEMORY_PINNED, address, size);
}

API
cuMemFreeHost (void *address)
{
  ENTER (NEED_CONTEXT);
  return destroy (MEMORY_PINNED, (uintptr_t)address);
}

API
cuMemHostRegister_v2 (void *address, size_t size, unsigned flags)
{
  ENTER (NEED_CONTEXT);
  (void)flags;
  if (memory_find ((uintptr_t)address))
    misuse ("the memory is known already");
  memory_register (address, size)->context = current_context ();
  return SUCCESS;
}

API
cuMemHostUnregister (void *address)
{
  ENTER (NEED_CONTEXT);
  return destroy (MEMORY_REGISTERED, (uintptr_t)address);
}

API
cuMemHostGetDevicePointer_v2 (uint64_t *address, void *host, unsigned flags)
{
  ENTER (NEED_CONTEXT);
  (void)flags;
  *address = (uintptr_t)host;
  return memory_find (*address) ? SUCCESS : ERROR_INVALID_VALUE;
}

API
cuMemGetInfo_v2 (size_t *available, size_t *total)
{
  ENTER (NEED_CONTEXT);
  *available = memory_available (current_context ()->device);
  *total = memory_total ();
  return SUCCESS;
}

API
cuMemGetAddressRange_v2 (uint64_t *start, size_t *size, uint64_t address)
{
  ENTER (NEED_CONTEXT);
  const struct allocation *memory = memory_find (address);
  if (!memory)
    return ERROR_NOT_FOUND;
  size_t piece = memory->piece ? memory->piece : memory->size;
  if (start)
    *start = address - (address - memory->address) % piece;
  if (size)
    *size = piece;
  return SUCCESS;
}

static void
describe_pointer (void *value, int attribute, uint64_t address)
{
  static const struct allocation unknown = { .device = NO_ORDINAL };
  const struct allocation *found = memory_find (address);
  const struct allocation *memory = found ? found : &unknown;
  int *narrow = value;
  uint64_t *wide = value;
  switch (attribute)
    {
    case POINTER_CONTEXT:
      *(struct context **)value = memory->context;
      break;
    case POINTER_MEMORY_TYPE:
      *narrow = !found                           ? 0
                : memory->kind <= MEMORY_MANAGED ? TYPE_DEVICE
                                                 : TYPE_HOST;
      break;
    case POINTER_DEVICE_POINTER:
      *wide = found ? address : 0;
      break;
    case POINTER_HOST_POINTER:
      *wide = memory->kind == MEMORY_DEVICE ? 0 : address;
      break;
    case POINTER_BUFFER_ID:
      *wide = memory->serial;
      break;
    case POINTER_IS_MANAGED:
      *narrow = memory->kind == MEMORY_MANAGED;
      break;
    case POINTER_DEVICE_ORDINAL:
      *narrow = memory->device;
      break;
    case POINTER_RANGE_START:
      *wide = memory->address;
      break;
    case POINTER_RANGE_SIZE:
      *wide = memory->reserved ? memory->reserved : memory->size;
      break;
    default:
      misuse ("the simulator has no pointer attribute %d", attribute);
    }
}

API
cuPointerGetAttribute (void *value, int attribute, uint64_t address)
{
  ENTER (NEED_DRIVER);
  if (!memory_find (address))
    return ERROR_INVALID_VALUE;
  describe_pointer (value, attribute, address);
  return SUCCESS;
}

API
cuPointerGetAttributes (unsigned count, const int *attributes, void **values,
                        uint64_t address)
{
  ENTER (NEED_DRIVER);
  for (unsigned i = 0; i < count; i++)
    describe_pointer (values[i], attributes[i], address);
  return SUCCESS;
}
