// SPDX-License-Identifier: GPL-2.0
/* Does what ip and iptables would, since the router has neither. */
#include <arpa/inet.h>
#include <err.h>
#include <fcntl.h>
#include <net/if.h>
#include <net/route.h>
#include <sched.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <linux/netfilter/nf_nat.h>
#include <linux/netfilter_ipv4/ip_tables.h>
#include <linux/rtnetlink.h>
#include <linux/veth.h>

#include "network.h"

#define PORT		9
#define LAN_HOST	"192.168.1.2"
#define ROUTER_LAN	"192.168.1.1"
#define ROUTER_WAN	"198.51.100.1"
#define WAN_HOST	"198.51.100.2"

#define must(call)	({ int result = (call); if (result < 0) err(2, "%s", #call); result; })

static int sender, sink;

static int new_namespace(void)
{
	must(unshare(CLONE_NEWNET));
	return must(open("/proc/thread-self/ns/net", O_RDONLY));
}

static struct sockaddr_in address_of(const char *text)
{
	return (struct sockaddr_in){ AF_INET, htons(PORT), { inet_addr(text) }, {} };
}

static struct rtattr *add_attribute(struct nlmsghdr *message, int type, const void *data, int len)
{
	struct rtattr *attribute = (void *)message + NLMSG_ALIGN(message->nlmsg_len);

	*attribute = (struct rtattr){ RTA_LENGTH(len), type };
	memcpy(RTA_DATA(attribute), data, len);
	message->nlmsg_len = NLMSG_ALIGN(message->nlmsg_len) + RTA_SPACE(len);
	return attribute;
}

/* A pair of interfaces of one name: one here, and one in the namespace @other. */
static void add_cable(const char *name, int other)
{
	static const struct ifinfomsg link;
	union {
		struct nlmsghdr	message;
		char		bytes[512];
	} request = { { NLMSG_LENGTH(sizeof(link)), RTM_NEWLINK, NLM_F_REQUEST | NLM_F_CREATE, 0,
			0 } };
	struct nlmsghdr *message = &request.message;
	int fd = must(socket(AF_NETLINK, SOCK_RAW, NETLINK_ROUTE));
	struct rtattr *nests[3];

	memset(NLMSG_DATA(message), 0, sizeof(link));
	add_attribute(message, IFLA_IFNAME, name, strlen(name) + 1);
	nests[0] = add_attribute(message, IFLA_LINKINFO, "", 0);
	add_attribute(message, IFLA_INFO_KIND, "veth", sizeof("veth"));
	nests[1] = add_attribute(message, IFLA_INFO_DATA, "", 0);
	nests[2] = add_attribute(message, VETH_INFO_PEER, &link, sizeof(link));
	add_attribute(message, IFLA_IFNAME, name, strlen(name) + 1);
	add_attribute(message, IFLA_NET_NS_FD, &other, sizeof(other));
	for (int i = 0; i < 3; i++)
		nests[i]->rta_len = request.bytes + message->nlmsg_len - (char *)nests[i];
	must(send(fd, message, message->nlmsg_len, 0));
	close(fd);
}

/* Returns a UDP socket in the namespace. */
static int bring_up(int namespace, const char *name, const char *text)
{
	struct sockaddr_in address = address_of(text);
	struct ifreq request = {};
	int fd;

	must(setns(namespace, CLONE_NEWNET));
	fd = must(socket(AF_INET, SOCK_DGRAM, 0));
	snprintf(request.ifr_name, sizeof(request.ifr_name), "%s", name);
	memcpy(&request.ifr_addr, &address, sizeof(address));
	must(ioctl(fd, SIOCSIFADDR, &request));
	request.ifr_flags = IFF_UP;
	must(ioctl(fd, SIOCSIFFLAGS, &request));
	return fd;
}

struct standard_rule {
	_Alignas(8) struct ipt_entry	entry;
	struct xt_standard_target	target;
};

/* The nat table, with one rule, in POSTROUTING: -j MASQUERADE. */
static void masquerade(void)
{
	struct table {
		struct ipt_replace	head;
		struct standard_rule	policies[3];
		struct {
			_Alignas(8) struct ipt_entry		entry;
			struct xt_entry_target			target;
			struct nf_nat_ipv4_multi_range_compat	range;
		}			rule;
		struct standard_rule	last_policy;
		struct {
			struct ipt_entry	entry;
			struct xt_error_target	target;
		}			end;
	} table = { .head = { .name = "nat", .num_entries = 6, .num_counters = 5 } };
	static const int hooks[] = { NF_INET_PRE_ROUTING, NF_INET_LOCAL_IN, NF_INET_LOCAL_OUT,
				     NF_INET_POST_ROUTING };
	int fd = must(socket(AF_INET, SOCK_RAW, IPPROTO_RAW));
	struct xt_counters counters[5];
	struct ipt_getinfo info = { .name = "nat" };
	socklen_t size = sizeof(info);

#define FRAME(part, title) do {								\
	(part).entry.target_offset = sizeof((part).entry);				\
	(part).entry.next_offset = sizeof(part);					\
	((struct xt_entry_target *)&(part).target)->u.target_size =			\
		sizeof(part) - sizeof((part).entry);					\
	memcpy(((struct xt_entry_target *)&(part).target)->u.user.name, title,		\
	       sizeof(title));								\
} while (0)

	for (int i = 0; i < 4; i++) {
		struct standard_rule *policy = i < 3 ? &table.policies[i] : &table.last_policy;

		FRAME(*policy, XT_STANDARD_TARGET);
		policy->target.verdict = -NF_ACCEPT - 1;
		table.head.valid_hooks |= 1 << hooks[i];
		table.head.hook_entry[hooks[i]] = i * sizeof(*policy);
		table.head.underflow[hooks[i]] = (char *)policy - (char *)table.policies;
	}
	FRAME(table.rule, "MASQUERADE");
	table.rule.range.rangesize = 1;
	FRAME(table.end, XT_ERROR_TARGET);
	memcpy(table.end.target.errorname, XT_ERROR_TARGET, sizeof(XT_ERROR_TARGET));
	table.head.size = sizeof(table) - offsetof(struct table, policies);
	table.head.counters = counters;
	must(getsockopt(fd, IPPROTO_IP, IPT_SO_GET_INFO, &info, &size));
	must(setsockopt(fd, IPPROTO_IP, IPT_SO_SET_REPLACE, &table, sizeof(table)));
}

void network_create(void)
{
	int lan = new_namespace(), wan = new_namespace(), router = new_namespace();
	struct sockaddr_in to = address_of(WAN_HOST), from = address_of(ROUTER_LAN);
	struct rtentry route = {
		.rt_dst.sa_family = AF_INET, .rt_genmask.sa_family = AF_INET,
		.rt_flags = RTF_UP | RTF_GATEWAY,
	};
	socklen_t size = sizeof(from);

	add_cable("lan", lan);
	add_cable("wan", wan);
	bring_up(router, "lan", ROUTER_LAN);
	bring_up(router, "wan", ROUTER_WAN);
	must(write(must(open("/proc/sys/net/ipv4/ip_forward", O_WRONLY)), "1", 1));
	masquerade();
	sink = bring_up(wan, "wan", WAN_HOST);
	must(bind(sink, (void *)&to, sizeof(to)));
	sender = bring_up(lan, "lan", LAN_HOST);
	memcpy(&route.rt_gateway, &from, sizeof(from));
	must(ioctl(sender, SIOCADDRT, &route));
	must(connect(sender, (void *)&to, sizeof(to)));

	forward(1);
	must(recvfrom(sink, NULL, 0, 0, (void *)&from, &size));
	if (from.sin_addr.s_addr != inet_addr(ROUTER_WAN))
		errx(2, "a packet came from %s", inet_ntoa(from.sin_addr));
}

__attribute__((__noipa__)) void forward(long packets)
{
	static const char payload[64];

	while (packets--)
		must(send(sender, payload, sizeof(payload), 0));
}
