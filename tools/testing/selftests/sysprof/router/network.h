/* SPDX-License-Identifier: GPL-2.0 */
/* A LAN, a router that masquerades, and a WAN: three network namespaces of this process. */
#ifndef SYSPROF_NETWORK_H
#define SYSPROF_NETWORK_H

/* Exits with a message unless a packet crosses and is translated. */
void network_create(void);

/* Sends small packets from the LAN to the WAN. */
void forward(long packets);

#endif /* SYSPROF_NETWORK_H */
