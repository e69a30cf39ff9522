// SPDX-License-Identifier: GPL-2.0
/* What TLS spends its time in. Nearly all of that is hand-written assembly in libcrypto. */
#include <openssl/bn.h>
#include <openssl/ec.h>
#include <openssl/evp.h>
#include <openssl/obj_mac.h>

#include "work.h"

#define RECORD_SIZE	16384

static unsigned char plain[RECORD_SIZE], sealed[RECORD_SIZE + EVP_MAX_BLOCK_LENGTH];

static FRAME void job_cipher(const EVP_CIPHER *cipher, int ms)
{
	EVP_CIPHER_CTX *context = EVP_CIPHER_CTX_new();
	int len;

	EVP_EncryptInit(context, cipher, plain, plain);
	repeat_for(ms)
		EVP_EncryptUpdate(context, sealed, &len, plain, RECORD_SIZE);
}

static FRAME void job_digest(const EVP_MD *digest, int ms)
{
	repeat_for(ms)
		EVP_Digest(plain, RECORD_SIZE, sealed, NULL, digest, NULL);
}

static FRAME void job_rsa(int ms)
{
	BIGNUM *base = BN_new(), *modulus = BN_new(), *power = BN_new();
	BN_CTX *context = BN_CTX_new();

	BN_set_bit(modulus, 1024);
	BN_sub_word(modulus, 105);
	BN_rshift(base, modulus, 3);
	repeat_for(ms)
		BN_mod_exp_mont_consttime(power, base, base, modulus, context, NULL);
}

static FRAME void job_curve(int ms)
{
	EC_GROUP *curve = EC_GROUP_new_by_curve_name(NID_X9_62_prime256v1);
	EC_POINT *product = EC_POINT_dup(EC_GROUP_get0_generator(curve), curve);
	BIGNUM *scalar = BN_new();

	BN_rshift(scalar, EC_GROUP_get0_order(curve), 1);
	repeat_for(ms)
		EC_POINT_mul(curve, product, NULL, product, scalar, NULL);
}

int main(int argc, char **argv)
{
	int part = atoi(argv[argc - 1]) / 10;

	job_cipher(EVP_aes_128_gcm(), 3 * part);
	job_cipher(EVP_chacha20_poly1305(), part);
	job_digest(EVP_sha1(), part);
	job_digest(EVP_sha256(), part);
	job_digest(EVP_sha512(), part);
	job_digest(EVP_sha3_256(), part);
	job_rsa(part);
	job_curve(part);
	return 0;
}
